#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "predict/fit.hpp"
#include "predict/ridge.hpp"
#include "support/oracle.hpp"

namespace dejamip::predict {
namespace {

Matrix draws(int rows, int columns, unsigned seed) {
  std::mt19937 random(seed);
  Matrix values(rows, columns);
  for (double& value : values.reshaped()) value = (random() % 2001) / 1000.0 - 1;
  return values;
}

TEST(Decider, AgreesWithEnumerationUnderAnyCosts) {
  int compared = 0;
  for (unsigned seed = 0; seed < 30; ++seed) {
    Model model = testing::random_model(seed, {.columns = 7, .rows = 3});
    model.maximize = seed % 2 == 0;
    Decider decider(model, {5, 0, 2, 3}, 1 + seed % 3, {});
    const Matrix costs = 9 * draws(4, 6, seed);
    if (!testing::optimum_by_enumeration(model)) {
      EXPECT_THROW((void)decider.decide(costs), InputError);
      continue;
    }
    for (const double sign : {1, -1}) {  // The second time, there is a pool.
      const Vector optima = decider.objectives(sign * costs, decider.decide(sign * costs));
      for (int k = 0; k < costs.cols(); ++k, ++compared) {
        for (int c = 0; c < 4; ++c) model.cost[decider.columns()[c]] = sign * costs(c, k);
        EXPECT_NEAR(optima[k], *testing::optimum_by_enumeration(model), 1e-4) << seed;
      }
    }
  }
  EXPECT_GT(compared, 200);
}

/// Choose three of eight.
Model choice(bool maximize) {
  Model model{.maximize = maximize};
  std::vector<Entry> all(8);
  for (Entry& entry : all) entry = {model.add_column(0, 0, 1, ColumnType::integer), 1};
  model.add_row(3, all, 3);
  return model;
}

const std::vector<int> all_eight{0, 1, 2, 3, 4, 5, 6, 7};

TEST(SpoPlus, ItsGradientIsThatOfTheLossAsEnumerated) {
  const Model model = choice(false);
  Decider decider(model, all_eight, 1, {});
  const Examples seen = Examples::of_costs(Matrix(1, 1), draws(8, 1, 1), decider);
  const auto loss = [&](const Vector& p) {
    Model shifted = model;
    Eigen::Map<Vector>(shifted.cost.data(), 8) = 2 * p - seen.costs;
    return -*testing::optimum_by_enumeration(shifted) + 2 * p.dot(seen.decisions.col(0)) - seen.optima[0];
  };
  EXPECT_NEAR(loss(seen.costs), 0, 1e-9);
  const Vector p = draws(8, 1, 2), gradient = spo_plus_gradient(p, seen.costs, seen.decisions, decider);
  EXPECT_GT(gradient.norm(), 1);
  for (int j = 0; j < 8; ++j)
    EXPECT_NEAR((loss(p + 1e-6 * Vector::Unit(8, j)) - loss(p)) / 1e-6, gradient[j], 1e-4);
}

TEST(Fit, DecisionAwareLossesBeatLeastSquaresWhereALinearModelIsWrong) {
  for (const bool maximize : {false, true}) {
    Decider decider(choice(maximize), all_eight, 2, {});
    const Matrix features = draws(3, 600, 3);
    const Examples all = Examples::of_costs(features, (3 * draws(8, 3, 4) * features).array().exp(), decider);
    Examples taught = all.slice(0, 400);
    const auto regret = [&](const FitOptions& options) {
      return error_of(fit(taught, decider, options), all.slice(400, 200), decider);
    };
    const double baseline = regret({Loss::least_squares});
    const std::int64_t solves = decider.solves();
    EXPECT_LT(regret({Loss::spo_plus}), 0.7 * baseline);
    EXPECT_LT(decider.solves() - solves, 400 * 40 / 4) << "the pool saves no solves";
    EXPECT_LT(regret({Loss::fenchel_young}), 0.7 * baseline);
    EXPECT_LT(regret({Loss::spo_plus, 16}), 0.7 * baseline);
    taught.costs = {};
    EXPECT_LT(regret({Loss::fenchel_young}), 0.7 * baseline);
  }
}

TEST(Ridge, FindsTheGroupThatMattersAndItsMarginCoversNineInTen) {
  double covered = 0, margins = 0;
  for (unsigned seed = 0; seed < 20; ++seed) {
    const Matrix features = draws(103, 140, seed);
    const Vector targets =
        (1e4 + 5 * features.topRows(3).colwise().sum().array() + draws(1, 140, seed + 99).array());
    const Regression fit =
        regress(features.leftCols(40), std::vector<Eigen::Index>{3, 100}, targets.head(40));
    const Vector errors = features.rightCols(100).transpose() * fit.weights - targets.tail(100);
    covered += ((errors.array() + fit.constant).abs() <= fit.margin).count() / 2000.0;
    margins += fit.margin / 20;
  }
  EXPECT_NEAR(covered, 0.9, 0.05);
  EXPECT_LT(margins, 1.3);
}

}  // namespace
}  // namespace dejamip::predict
