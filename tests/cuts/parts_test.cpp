#include <gtest/gtest.h>

#include "cutting/optimise.hpp"
#include "families/families.hpp"
#include "solve/learned_cuts.hpp"
#include "solve/minimisation.hpp"
#include "solve/models.hpp"
#include "solve/solve.hpp"
#include "support/random_cuts.hpp"
#include "techniques/cut_layers/cut_layers.hpp"
#include "techniques/cut_selection/cut_selection.hpp"
#include "techniques/cuts/cuts.hpp"
#include "techniques/techniques.hpp"

namespace dejamip {
namespace {

using testing::uniform;

Solved with(const Part& part, const Model& model, const SolveOptions& options) {
  return solve(model, options, Policy::decode(Policy{.parts = {part}}.encode(), "a test"), techniques());
}

TEST(CutParts, RandomWeightsKeepEveryOptimumInEveryEngine) {
  std::map<std::string, std::int64_t> used;
  for (unsigned seed = 0; seed < 90; ++seed) {
    SCOPED_TRACE(seed);
    const Model model = testing::random_model(seed, {.columns = 8, .rows = 4});
    std::mt19937 random(seed);
    cuts::LayerPolicy policy = cuts::LayerPolicy::untrained(model, 3, 2, seed);
    for (double& parameter : policy.parameters) parameter *= std::pow(30, seed % 4);
    const std::string engine(engines()[seed % 3]->name);
    for (const Part& part : {cuts_part(Layout::of(model), testing::random_layers(model, 2, 60, 0.3, random)),
                             cut_layers_part(policy)}) {
      const Solved solved = with(part, model, {.gap = 0, .engine = engine});
      const std::optional<double> optimum = testing::optimum_by_enumeration(model);
      ASSERT_EQ(solved.result.status, optimum ? Status::optimal : Status::infeasible);
      EXPECT_NEAR(solved.result.objective.value_or(0), optimum.value_or(0), 1e-6);
      used[part.name + engine] += solved.search.counts.at("learned cuts");
    }
  }
  for (const auto& [way, cuts] : used) EXPECT_GT(cuts, 0) << way;
}

TEST(Cuts, NoEntryIsSoSmallThatAnEngineWouldDropIt) {
  const Model model =
      with_cuts(testing::knapsack(1, 2, 1), std::vector<cuts::Cut>{{{{0, 4e-10}, {1, 4e-4}}, 2e-4}});
  EXPECT_GT(model.rows[1][0].value, 1e-7);
  EXPECT_EQ(model.row_lower[1] / model.rows[1][1].value, 0.5);
}

TEST(Cuts, WeightsFromSomeInstancesCloseTheGapOfOthersEvenWithRowsInAnotherOrder) {
  std::vector<Model> history(4);
  std::vector<std::string> warnings;
  for (unsigned k = 0; k < history.size(); ++k)
    history[k] = minimisation_of(generate("matching", {}, 1, k), warnings);
  const Part part = cuts_part(Layout::of(generate("matching", {}, 1)),
                              cuts::optimise(history, {.cuts = 12, .operations = 1e8}).layers);

  const Model fresh = generate("matching", {}, 2);
  Model reversed = fresh;
  reversed.rows = {};
  for (int i = fresh.row_count(); i-- > 0;) reversed.rows.append(fresh.rows[i]);
  std::ranges::reverse(reversed.row_names);
  Plan plan;
  ASSERT_EQ(apply_cuts(part, reversed, plan), 12);
  const Model minimisation = minimisation_of(reversed, warnings);
  const auto bound = [](const Model& model) { return *solve(model, {.relax = true}).result.objective; };
  const double optimum = *solve(minimisation, {.gap = 0}).result.objective;
  EXPECT_LT(optimum - bound(with_cuts(minimisation, derive_learned_cuts(minimisation, plan.cutters, {}))),
            0.3 * (optimum - bound(minimisation)));
  EXPECT_EQ(apply_cuts(part, generate("knapsack", {}, 1), plan), 0);
}

TEST(CutSelection, AnyRuleKeepsTheOptimumAndBothEnginesReportFates) {
  for (const char* engine : {"native", "scip"}) {
    SCOPED_TRACE(engine);
    std::array<int, 2> fates{};
    for (unsigned seed = 0; seed < 6; ++seed) {
      const Model model = testing::knapsack(seed, 22);
      std::mt19937 random(seed);
      CutSelection selection{
          .per_round = 1 << seed, .longest = 8.0 + 3 * seed, .greatest_cosine = uniform(random, 0.3, 1)};
      for (double& weight : selection.weights) weight = seed % 3 == 0 ? 0 : uniform(random, -0.5, 1);
      const Solved solved =
          with(cut_selection_part(selection), model, {.gap = 0, .engine = engine, .recording = true});
      EXPECT_NEAR(*solved.result.objective, *solve(model, {.gap = 0, .engine = "native"}).result.objective,
                  1e-3);
      EXPECT_GT(solved.result.parts.at(0).calls, 1);
      const std::vector<double>& noted = solved.notes.at(0).tensors.at(fates_tensor).values;
      for (std::size_t k = 0; k < noted.size(); k += 9) {
        EXPECT_LE(std::exp(noted[k + 2]), selection.longest + 1e-6);
        ++fates[noted[k + 8] > 0];
      }
    }
    EXPECT_GT(fates[0], 0);
    EXPECT_GT(fates[1], 0);
  }
}

// From `generate vehicle -n 8` and `train --only cuts,cut-layers,cut-selection` with `--keep` of
// the same.
TEST(Fixtures, TheCutPartsOfVersionOneStillLoadAndAdvise) {
  const Model model = generate("vehicle", {}, 9);
  const Policy policy = Policy::load(DEJAMIP_TESTS "/fixtures/cut_parts_1.policy");
  ASSERT_EQ(policy.parts.size(), 3);
  for (const Part& part : policy.parts) {
    const Solved solved = with(part, model, {.gap = 0});
    EXPECT_NEAR(*solved.result.objective, *solve(model, {.gap = 0}).result.objective, 1e-5);
    EXPECT_GT(solved.result.parts.at(0).calls, 0);
    EXPECT_EQ(solved.search.counts.at("learned cuts") > 0, part.name != "cut-selection");
  }
}

}  // namespace
}  // namespace dejamip
