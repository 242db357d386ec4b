#include <gmock/gmock.h>

#include "block_models.hpp"
#include "families/families.hpp"
#include "reformulate/blocks/features.hpp"
#include "solve/decomposing/choice.hpp"
#include "solve/decomposing/hedged_search.hpp"
#include "solve/models.hpp"
#include "techniques/decomposition/contests.hpp"
#include "techniques/decomposition/decomposition.hpp"
#include "techniques/techniques.hpp"

namespace dejamip {
namespace {

using decomposing::Contest;
using decomposing::Habit;
using ::testing::HasSubstr;

const std::string by_partition = "master by kind: integer partition";

Model assignment(unsigned seed) { return generate("assignment", std::vector{4, 16}, seed); }

Solved with(const Habit& habit, const Model& model, const SolveOptions& options = {}) {
  return solve(model, options, Policy::decode(Policy{.parts = {habit.to_part()}}.encode(), "a test"),
               techniques());
}

TEST(DefaultSelector, DecomposesPackingsUnaskedAndLeavesOtherModelsAlone) {
  const Model packing = testing::shuffled(generate("binpacking", std::vector{70}, 5), 1).model;
  const Result result = solve(packing).result;
  EXPECT_EQ(result.engine, "decomposition");
  EXPECT_EQ(result.status, Status::optimal);
  for (const SolveOptions& options : {SolveOptions{.without = {"decomposition"}},
                                      SolveOptions{.engine = "highs"}, SolveOptions{.relax = true}}) {
    Plan plan;
    Result notes;
    settle_decomposition(packing, options, plan, notes);
    EXPECT_EQ(plan.decomposing, 0);
  }
  for (const char* family :
       {"setcover", "auctions", "indset", "knapsack", "facility", "netdesign", "vehicle"}) {
    Plan plan;
    Result notes;
    settle_decomposition(generate(family, {}, 5), {}, plan, notes);
    EXPECT_FALSE(plan.decomposing) << family;
  }
  EXPECT_FALSE(Selector::standard().has_hope_for(generate("netdesign", {}, 5)));
}

TEST(DefaultSelector, AModelWithoutBlocksIsSolvedAnywayWithAWarning) {
  const Result result = solve(testing::knapsack(1, 12), {.engine = "decomposition"}).result;
  EXPECT_EQ(result.status, Status::optimal);
  EXPECT_THAT(result.warnings, ::testing::ElementsAre(HasSubstr("no blocks")));
}

// Stored selectors read features by their places.
TEST(Features, KeepTheirValues) {
  const Model model = generate("pmedian", std::vector{15, 3}, 1);
  const std::vector<float> features = blocks::describe_candidate(model, blocks::detect(model).at(0), 8);
  ASSERT_EQ(features.size(), blocks::candidate_features().size());
  ASSERT_EQ(blocks::describe_model(model).size(), blocks::model_features().size());
  const auto lg = [](double value) { return std::log2(value); };
  const double white = 15.0 / 31 * 14 / 15;
  EXPECT_THAT(features,
              ::testing::Pointwise(::testing::FloatNear(0.06F), std::vector<double>{3,
                                                                                    lg(240),
                                                                                    lg(31),
                                                                                    1,
                                                                                    0,
                                                                                    0.6 + 0.4 * white,
                                                                                    white,
                                                                                    1,
                                                                                    1,
                                                                                    lg(17),
                                                                                    0,
                                                                                    0,
                                                                                    lg(15),
                                                                                    lg(17),
                                                                                    lg(17),
                                                                                    lg(17),
                                                                                    0,
                                                                                    lg(1 + 16 / 15.0),
                                                                                    0,
                                                                                    1,
                                                                                    1,
                                                                                    1,
                                                                                    lg(1 + 16 / 2.7),
                                                                                    1,
                                                                                    1}));
  EXPECT_THAT(blocks::describe_model(model),
              ::testing::Pointwise(::testing::FloatNear(0.07F),
                                   std::vector<double>{lg(241), 1, 1, 1, 1, 0.95, lg(32 / 241.0)}));
}

TEST(Hedge, AWrongGuessIsOvertakenByTheOrdinarySolve) {
  const Model model = generate("auctions", std::vector{60, 250}, 1);
  Model minimisation = model;
  minimisation.maximize = false;
  for (double& cost : minimisation.cost) cost = -cost;
  const double optimum = -*solve(model, {.gap = 0, .engine = "highs"}).result.objective;
  for (const int threads : {1, 2}) {
    Incumbents found(minimisation);
    const Task task{
        .model = minimisation,
        .incumbents = found,
        .limits = {.gap = {.relative = 0}},
        .hooks = {.blocks = std::make_shared<BlockAdvice>(testing::random_decomposition(model, 1))},
        .threads = threads,
        .deterministic = threads == 1};
    const Search search = search_decomposed(task, 0.7, run_auto);
    EXPECT_EQ(search.outcome.stop, Stop::finished);
    EXPECT_NE(search.engine, &decomposition_engine());
    EXPECT_GT(search.outcome.counts.at("pricing rounds"), 0);
    EXPECT_NEAR(found.objective(), optimum, 1e-5);
  }
}

TEST(Hedge, AWrongNoIsMendedByATrial) {
  const Model model = generate("colouring", std::vector{35, 60}, 1);
  Incumbents found(model);
  const Search search =
      search_with_trials({.model = model, .incumbents = found, .limits = {.work = 3}, .deterministic = true},
                         [](const Task& task) { return run_on(native_engine(), task); });
  EXPECT_EQ(search.outcome.stop, Stop::finished);
  EXPECT_EQ(search.engine, &decomposition_engine());
}

TEST(Habit, SaysNeverOrFollowsItsRuleOrDeclines) {
  const Model packing = generate("binpacking", std::vector{8}, 1);
  EXPECT_NE(with({}, packing).result.engine, "decomposition");
  EXPECT_EQ(with({{by_partition}}, packing).result.engine, "decomposition");
  EXPECT_NE(with({{by_partition}}, packing, {.without = {"decomposition"}}).result.engine, "decomposition");
  EXPECT_EQ(with({{by_partition}}, testing::knapsack(1, 10)).result.parts.at(0).calls, 0);
}

TEST(Habit, PastColumnsAndDualsSaveRoundsEvenInAnotherOrder) {
  const Model model = assignment(1);
  const Solved first = with({{by_partition}}, model, {.recording = true});
  const Habit habit{{by_partition}, {}, Layout::of(model), Habit::from_part(first.notes.at(0)).start};
  Model reversed;
  for (int j = model.column_count(); j-- > 0;)
    reversed.add_column(model.cost[j], 0, 1, ColumnType::integer, model.column_names[j]);
  for (int i = model.row_count(); i-- > 0;) {
    std::vector<Entry> row(model.rows[i].begin(), model.rows[i].end());
    for (Entry& entry : row) entry.index = model.column_count() - 1 - entry.index;
    reversed.add_row(model.row_lower[i], row, model.row_upper[i], model.row_names[i]);
  }
  const Solved again = with(habit, reversed);
  EXPECT_EQ(again.result.objective, first.result.objective);
  EXPECT_EQ(again.search.counts.at("advised columns"), habit.start.points.size());
  EXPECT_LT(again.search.counts.at("pricing rounds"), first.search.counts.at("pricing rounds"));
}

TEST(Habit, RandomColumnsDualsAndTreesNeverChangeTheOptimum) {
  std::int64_t advised = 0, declined = 0;
  for (unsigned seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const Model model = generate("assignment", std::vector{3, 8}, seed);
    Habit habit{{by_partition, "master by kind: integer inequality", "2 parts, linked by rows"},
                {},
                Layout::of(model)};
    habit.selector.judge = {
        {{static_cast<int>(random() % 25), 0.9, 1, 2}, {-1, random() % 5 - 1.0F}, {-1, random() % 5 - 1.0F}},
        {0}};
    for (int i = 0; i < model.row_count(); ++i)
      habit.start.duals.push_back((random() % 200 - 100.0) * std::pow(10, seed % 5 * 3 - 2.0));
    for (int k = 0; k < 40; ++k)
      habit.start.points.append(
          std::vector<Entry>{{static_cast<int>(random() % 4), random() % 5 / 2.0 + 0.5}, {4 + k, 1}});
    const Solved solved = with(habit, model, {.gap = 0});
    EXPECT_EQ(solved.result.objective, solve(model, {.gap = 0, .engine = "highs"}).result.objective);
    advised +=
        solved.search.counts.contains("advised columns") ? solved.search.counts.at("advised columns") : 0;
    declined += solved.result.engine != "decomposition";
  }
  EXPECT_GT(advised, 0);
  EXPECT_GT(declined, 0);
}

// From `generate assignment --size 4x16 -n 8` and `train --only decomposition --keep decomposition.VARIANT`.
TEST(Fixtures, TheDecompositionPartOfVersionOneStillLoadsAndAdvises) {
  const Model model = assignment(9);
  const Policy columns = Policy::load(DEJAMIP_TESTS "/fixtures/decomposition_1.policy");
  const Solved solved = solve(model, {}, columns, techniques());
  EXPECT_GT(solved.search.counts.at("advised columns"), 0);
  EXPECT_EQ(solved.result.objective, solve(model, {.engine = "highs"}).result.objective);
  const Policy selector = Policy::load(DEJAMIP_TESTS "/fixtures/decomposition_selector_1.policy");
  EXPECT_FALSE(Habit::from_part(selector.parts.at(0)).selector.judge.roots.empty());
  EXPECT_GT(solve(model, {}, selector, techniques()).result.parts.at(0).calls, 0);
}

TEST(Habit, ATreeThatLoopsIsRefused) {
  Habit habit{{by_partition}};
  habit.selector.judge = {{{0, 0, 0, 0}}, {0}};
  EXPECT_THAT(with(habit, assignment(1)).result.warnings, ::testing::ElementsAre(HasSubstr("is not used")));
}

TEST(Selector, LearnsWhereTheWinnerChangesAndHowThatDependsOnTheTimeLeft) {
  // Decomposing wins on the larger models, in 3 s of 8, but has no solution before then.
  const auto features = [](int columns, double seconds) {
    std::vector<float> values(blocks::candidate_features().size());
    values[1] = static_cast<float>(columns);
    return blocks::with_seconds(values, seconds);
  };
  const auto run = [](double seconds, double first) {
    return dejamip::Run{.cap = 8,
                        .seconds = seconds,
                        .status = seconds < 8 ? Status::optimal : Status::time_limit,
                        .gap = 0.1,
                        .trace = {{first, 1}}};
  };
  std::vector<Contest> contests;
  std::vector<const Contest*> all;
  contests.reserve(60);
  for (int columns = 0; columns < 60; ++columns) {
    contests.push_back({{}, run(columns < 30 ? 0.2 : 8, 0.1), {{features(columns, 8), run(3, 3)}}});
    all.push_back(&contests.back());
  }
  const nn::Forest judge = decomposing::fit_selector(all, false, {}).judge;
  EXPECT_GT(judge.probability(features(50, 100)), Selector::threshold);
  EXPECT_LT(judge.probability(features(10, 100)), 0.3);
  EXPECT_LT(judge.probability(features(50, 1)), 0.5);
}

}  // namespace
}  // namespace dejamip
