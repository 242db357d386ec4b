#include <gtest/gtest.h>

#include "cutting/layers/cell.hpp"
#include "cutting/layers/generating.hpp"
#include "families/families.hpp"
#include "solve/minimisation.hpp"
#include "solve/models.hpp"
#include "support/random_cuts.hpp"

namespace dejamip::cuts {
namespace {

using testing::Entries;

/// The example of Fischetti, Lodi and Tramontani (2011), whose last row is scaled by k.
Model scaled_example(double k) {
  Model model;
  model.add_column(-1, 0, 50, ColumnType::integer);
  model.add_column(-2, 0, 50, ColumnType::integer);
  model.add_row(-2, Entries{{0, 4}, {1, -4}}, infinity);
  model.add_row(-3, Entries{{0, -2}, {1, -2}}, infinity);
  model.add_row(-1, Entries{{0, 8}, {1, -4}}, infinity);
  model.add_row(-1, Entries{{0, -1}}, infinity);
  model.add_row(-k, Entries{{1, -k}}, infinity);
  return model;
}

/// The cut is first x1 + second x2 <= 1.
void expect_cut(const Cut& cut, double first, double second) {
  EXPECT_NEAR(dot(cut.entries, std::array{1.0, 0.0}) / cut.lower, first, 1e-6);
  EXPECT_NEAR(dot(cut.entries, std::array{0.0, 1.0}) / cut.lower, second, 1e-6);
}

TEST(StandardNormalisation, ScalingARowOrWeighingItChangesTheCut) {
  const std::array x{0.5, 1.0};
  for (const auto& [k, weight, first, second, value] :
       {std::tuple(1.0, 1.0, 0, 2, 2.0 / 11), {10, 1, -1, 2, 10.0 / 54}, {1, 10, -1, 4, 1.0 / 6}}) {
    const Inequalities inequalities(Deriver(scaled_example(k)), x);
    std::vector<double> weights(2 + 2 * inequalities.size(), 1);
    weights[2] = weights[3] = weight;
    const Cut cut = plain_cut(inequalities, standard_split(inequalities, 0, weights).value());
    expect_cut(cut, first, second);
    EXPECT_NEAR(cut.violation(x), value, 1e-9);
  }
  EXPECT_NEAR(standard_bound(scaled_example(1), 0, 1, false), -2.5, 1e-9);
  EXPECT_NEAR(standard_bound(scaled_example(1), 1, 1, false), -2, 1e-9);
  EXPECT_NEAR(standard_bound(scaled_example(10), 1, 1, false), -7.0 / 3, 1e-9);
}

TEST(GeneratingProblem, ItsWeightsCanPickTheCutThatDominates) {
  const Inequalities inequalities(Deriver(scaled_example(1)), std::array{0.5, 1.0});
  std::vector<double> log_weights(2 + 2 * inequalities.size());
  for (const int row : {0, 4}) log_weights[2 + 2 * row] = log_weights[3 + 2 * row] = 18;
  expect_cut(plain_cut(inequalities, GeneratingProblem(inequalities, 0, log_weights).solution().value()), -1,
             4);
}

std::vector<Model> instances(std::string_view family, const std::vector<int>& size, unsigned seed,
                             unsigned count) {
  std::vector<Model> models(count);
  std::vector<std::string> warnings;
  for (unsigned k = 0; k < count; ++k) models[k] = minimisation_of(generate(family, size, seed, k), warnings);
  return models;
}

TEST(Layers, TheSlopeThroughEverySolveMatchesFiniteDifferences) {
  int agreeing = 0, compared = 0;
  for (unsigned seed = 0; seed < 30; ++seed) {
    const Model model = testing::knapsack(seed, 9, 4);
    LayerPolicy policy = LayerPolicy::untrained(model, 3, 2, seed);
    for (double& parameter : policy.parameters) parameter *= 4;
    std::fill_n(policy.parameters.begin(), Cell::width * Cell::inputs,
                0.0);  // The slope holds those inputs fixed.
    const LayerTrial trial = try_layers(policy, model, nullptr).value();
    std::mt19937 random(seed);
    LayerPolicy ahead = policy, behind = policy;
    double expected = 0;
    constexpr double step = 1e-4;
    for (std::size_t k = Cell::width * Cell::inputs; k < policy.parameters.size(); ++k) {
      const double direction = testing::uniform(random, -1, 1);
      ahead.parameters[k] += step * direction;
      behind.parameters[k] -= step * direction;
      expected += trial.slope[k] * direction;
    }
    const double measured =
        (try_layers(ahead, model, nullptr)->bound - try_layers(behind, model, nullptr)->bound) / (2 * step);
    compared += std::abs(measured) > 0.1;
    agreeing += std::abs(measured) > 0.1 && std::abs(measured - expected) < 0.01 * std::abs(measured);
  }
  // The bound has kinks, and a step may cross one.
  EXPECT_GT(compared, 20);
  EXPECT_GT(agreeing, 0.85 * compared);
}

TEST(Layers, TrainingBeatsTheStandardNormalisationOnUnseenInstances) {
  const std::vector<Model> history = instances("vehicle", {10}, 1, 10);
  const LayerPolicy start = LayerPolicy::untrained(history[0], 2, 5, 0),
                    learned = train_layers(start, history, {{}, 4e9}, 0);
  for (const Model& model : instances("vehicle", {10}, 2, 3)) {
    const double bound = try_layers(learned, model, nullptr)->bound;
    EXPECT_GT(bound, try_layers(start, model, nullptr)->bound + 1e-3);
    EXPECT_GT(bound, standard_bound(model, 2, 5, true) + 1e-3);
  }
}

}  // namespace
}  // namespace dejamip::cuts
