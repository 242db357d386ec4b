#include <gmock/gmock.h>

#include <random>

#include "families/families.hpp"
#include "solve/quadratic/selector.hpp"
#include "support/oracle.hpp"
#include "techniques/linearization/linearization.hpp"
#include "techniques/techniques.hpp"

namespace dejamip {
namespace {

using quadratic::Formulation;

constexpr std::array every{Formulation::given, Formulation::mccormick, Formulation::compact,
                           Formulation::convex};

/// With `binaries_only`, every term has a binary. Otherwise general integers multiply each other too.
Model random_quadratic(unsigned seed, bool binaries_only) {
  Model model = testing::random_model(seed, {.columns = 7, .rows = 3});
  std::mt19937 random(seed);
  model.maximize = seed % 3 == 0;
  model.offset = 2.5;
  for (int j = 0; j < model.column_count(); ++j)
    for (int i = 0; i <= j; ++i)
      if (random() % 2 == 0 && (!binaries_only || model.is_binary(i) || model.is_binary(j)))
        model.quadratic_cost.push_back({i, j, static_cast<double>(random() % 20) - 9.5});
  return model;
}

std::optional<double> enumerated(const Model& model) {
  std::optional<double> best;
  testing::for_each_feasible_point(model, [&](std::span<const double> x) {
    double value = model.offset;
    for (int j = 0; j < x.size(); ++j) value += model.cost[j] * x[j];
    for (const auto& [i, j, weight] : model.quadratic_cost) value += weight * x[i] * x[j];
    if (!best || (model.maximize ? value > *best : value < *best)) best = value;
  });
  return best;
}

TEST(Formulations, AllAgreeWithEnumeration) {
  std::map<std::string, std::int64_t> used;
  for (unsigned seed = 0; seed < 40; ++seed) {
    const Model model = random_quadratic(seed, seed % 4 != 0);
    const std::optional<double> optimum = enumerated(model);
    for (const Formulation formulation : every) {
      Solved solved = solve(model, {.gap = 1e-7, .formulation = formulation});
      const std::string name(to_string(formulation));
      ASSERT_EQ(solved.result.status, optimum ? Status::optimal : Status::infeasible) << seed << name;
      EXPECT_NEAR(solved.result.objective.value_or(0), optimum.value_or(0), 1e-4) << seed << name;
      used[name] += solved.search.counts[name];
    }
  }
  EXPECT_GT(used["mccormick"], 20);
  EXPECT_GT(used["compact"], 20);
  EXPECT_GT(used["convex"], 3);
}

TEST(Formulations, AgreeOnEachGeneratorAndTheLinearOnesSuitEveryEngine) {
  const std::map<std::string, std::vector<int>> sizes{
      {"qknapsack", {9, 60}}, {"maxcut", {8, 60}}, {"qap", {3, 100}}, {"portfolio", {8, 3, 100}}};
  for (const auto& [family, size] : sizes) {
    const Model model = generate(family, size, 3);
    const double optimum = enumerated(model).value();
    for (const Formulation formulation : every)
      EXPECT_NEAR(*solve(model, {.gap = 1e-7, .formulation = formulation}).result.objective, optimum, 1e-4)
          << family;
    for (const std::string engine : {"native", "highs"}) {
      const Result result = solve(model, {.gap = 1e-7, .engine = engine}).result;
      EXPECT_EQ(result.engine, engine);
      EXPECT_NEAR(*result.objective, optimum, 1e-4) << family;
    }
  }
}

TEST(Formulations, AgreeWhereContinuousColumnsAreQuadraticToo) {
  const Model model = generate("portfolio", std::vector{6, 2, 50}, 3);
  const double optimum = *solve(model, {.engine = "scip"}).result.objective;
  for (const Formulation formulation : every)
    EXPECT_NEAR(*solve(model, {.formulation = formulation}).result.objective, optimum,
                2e-4 * std::abs(optimum));
}

TEST(Convexify, KeepsATinyEigenvalueOfAColumnThatRangesFar) {
  for (const auto& [cost, square, upper, optimum] :
       {std::array{0.01, -1e-5, 1e5, -98999.0}, std::array{-1.0, 1e-5, infinity, -24999.0}}) {
    Model model;
    const int b = model.add_column(1, 0, 1, ColumnType::integer),
              x = model.add_column(0, 0, 1, ColumnType::continuous);
    const int y = model.add_column(cost, 0, upper, ColumnType::continuous);
    model.add_row(0.5, std::vector<Entry>{{b, 1}, {x, 1}}, infinity);
    model.quadratic_cost = {{b, x, 1}, {x, x, 1e6}, {y, y, square}};
    EXPECT_NEAR(solve(model, {.formulation = Formulation::convex}).result.objective.value(), optimum, 10);
  }
}

TEST(DefaultSelector, TellsItsOwnFamiliesApart) {
  const auto choice = [](const char* family, std::vector<int> size) {
    return FormulationSelector::standard().choose(*quadratic::Objective::of(generate(family, size, 9)));
  };
  EXPECT_EQ(choice("qknapsack", {60, 70}), Formulation::compact);
  EXPECT_EQ(choice("maxcut", {45, 15}), Formulation::mccormick);
  EXPECT_EQ(choice("portfolio", {24, 8, 50}), Formulation::convex);
}

TEST(Linearization, APartNamesTheFormulationAndTheUserOverrulesIt) {
  const Model model = generate("maxcut", std::vector{8, 60}, 1);
  const Policy policy{.parts = {linearization::part_for(Formulation::compact)}};
  EXPECT_EQ(solve(model, {}, policy, techniques()).search.counts["compact"], 1);
  EXPECT_EQ(solve(model, {.formulation = Formulation::convex}, policy, techniques()).search.counts["convex"],
            1);
  EXPECT_EQ(solve(model, {.without = {"linearization"}}, policy, techniques()).result.engine, "scip");
}

// From `generate qknapsack --size 12x50 -n 14` and `train --only linearization --keep
// linearization.selector`.
TEST(Fixtures, TheLinearizationPartOfVersionOneStillLoadsAndAdvises) {
  const Model model = generate("qknapsack", std::vector{12, 50}, 9);
  const Policy policy = Policy::load(DEJAMIP_TESTS "/fixtures/linearization_1.policy");
  EXPECT_FALSE(FormulationSelector::load(policy.parts.at(0)).compact.roots.empty());
  const Result result = solve(model, {}, policy, techniques()).result;
  EXPECT_EQ(result.parts.at(0).calls, 1);
  EXPECT_EQ(result.objective, enumerated(model));
}

}  // namespace
}  // namespace dejamip
