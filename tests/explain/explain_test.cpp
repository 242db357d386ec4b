#include <gtest/gtest.h>

#include <cmath>

#include "explain/conflict.hpp"
#include "explain/elastic.hpp"
#include "explain/prices.hpp"
#include "support/oracle.hpp"

namespace dejamip::explain {
namespace {

using Kind = Demand::Kind;

/// Shifting its sides makes a random model infeasible more often than not.
Model strained(unsigned seed) {
  Model model = testing::random_model(seed, {.columns = 6, .rows = 5});
  model.maximize = seed % 2 == 0;
  for (int i = 0; i < model.row_count(); ++i) {
    model.row_lower[i] += i % 3 - 0.5;
    model.row_upper[i] += i % 3 - 0.5;
  }
  return model;
}

Status status_under(Model model, std::span<const Demand> demands, int skipped) {
  const auto asked = [&](Kind kind, int index) {
    const auto found = std::ranges::find(demands, Demand{kind, index});
    return found != demands.end() && found - demands.begin() != skipped;
  };
  for (int i = 0; i < model.row_count(); ++i) {
    if (!asked(Kind::row_lower, i)) model.row_lower[i] = -infinity;
    if (!asked(Kind::row_upper, i)) model.row_upper[i] = infinity;
  }
  for (int j = 0; j < model.column_count(); ++j) {
    model.cost[j] = 0;
    if (!asked(Kind::lower, j)) model.lower[j] = -infinity;
    if (!asked(Kind::upper, j)) model.upper[j] = infinity;
    if (!asked(Kind::integrality, j)) model.type[j] = ColumnType::continuous;
  }
  return solve(model, {.deadline = Deadline(20), .engine = "scip"}).result.status;
}

TEST(Conflicts, AreInfeasibleAndNeedEachOfTheirDemands) {
  int linear = 0, integer = 0;
  for (unsigned seed = 0; seed < 24; ++seed) {
    const Model model = strained(seed);
    const auto [status, demands, irreducible] = find_conflict(model, {});
    ASSERT_EQ(status, testing::optimum_by_enumeration(model) ? Status::optimal : Status::infeasible) << seed;
    if (!irreducible) continue;
    ++(std::ranges::count(demands, Kind::integrality, &Demand::kind) > 0 ? integer : linear);
    EXPECT_EQ(status_under(model, demands, -1), Status::infeasible) << seed;
    for (int k = 0; k < demands.size(); ++k)
      EXPECT_EQ(status_under(model, demands, k), Status::optimal) << seed;
  }
  EXPECT_GT(linear, 2);
  EXPECT_GT(integer, 2);
}

TEST(LeastViolation, AgreesWithEnumerationOnTheViolationAndThenOnTheObjective) {
  int violated = 0;
  for (unsigned seed = 0; seed < 24; ++seed) {
    const Model model = strained(seed);
    Model box = model;
    std::ranges::fill(box.row_lower, -infinity);
    std::ranges::fill(box.row_upper, infinity);
    const double sign = model.maximize ? -1 : 1;
    std::pair best{infinity, infinity};
    testing::for_each_feasible_point(box, [&](std::span<const double> x) {
      double total = 0;
      for (int i = 0; i < model.row_count(); ++i) {
        const double activity = dot(model.rows[i], x);
        total += std::max({0.0, model.row_lower[i] - activity, activity - model.row_upper[i]});
      }
      best = std::min(best, {total, sign * model.objective(x)});
    });
    const NearestPlan plan = least_violation(model, {.gap = 1e-9}).value();
    EXPECT_TRUE(plan.least);
    EXPECT_NEAR(plan.violation, best.first, 1e-6) << seed;
    EXPECT_NEAR(sign * model.objective(plan.x), best.second, 1e-6) << seed;
    violated += plan.misses.empty() ? 0 : 1;
  }
  EXPECT_GT(violated, 8);
}

TEST(LeastViolation, CountsCrossedSidesAndSmallMissesOfLargeOnes) {
  Model model;
  const std::vector<Entry> x{{model.add_column(1, 0, 1e7, ColumnType::continuous), 1}};
  const std::vector<Entry> y{{model.add_column(-1, 0, 9, ColumnType::continuous), 1}};
  model.add_row(1e7 + 5, x, infinity);
  model.add_row(5, y, 3);
  const NearestPlan plan = least_violation(model, {.gap = 0}).value();
  EXPECT_NEAR(plan.violation, 7, 1e-5);
  EXPECT_NEAR(plan.x[1], 5, 1e-5);
}

TEST(Prices, AreTheChangeOfTheObjectiveInItsOwnSense) {
  for (const double sign : {1, -1}) {
    Model model{.maximize = sign < 0};
    const int open = model.add_column(10 * sign, 0, 1, ColumnType::integer);
    const int cheap = model.add_column(2 * sign, 0, infinity, ColumnType::continuous);
    const int dear = model.add_column(7 * sign, 0, infinity, ColumnType::continuous);
    model.add_row(9, std::vector<Entry>{{cheap, 1}, {dear, 1}}, infinity);
    model.add_row(-infinity, std::vector<Entry>{{cheap, 1}, {open, -6}}, 0);
    const Relaxation prices = prices_at(model, solve(model).result.solutions.at(0), {});
    EXPECT_EQ(prices.duals, (std::vector{7 * sign, -5 * sign}));
    EXPECT_EQ(prices.reduced_costs, (std::vector{-20 * sign, 0.0, 0.0}));
  }
}

}  // namespace
}  // namespace dejamip::explain
