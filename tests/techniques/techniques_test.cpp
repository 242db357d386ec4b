#include "techniques/techniques.hpp"

#include <fmt/format.h>

#include <random>

#include "families/families.hpp"
#include "io/scratch_files.hpp"
#include "model/check.hpp"
#include "solve/primal/advice.hpp"
#include "solve/solve.hpp"
#include "support/oracle.hpp"
#include "support/simulated_executor.hpp"
#include "techniques/memory/learner.hpp"
#include "techniques/settings/learner.hpp"
#include "train/train.hpp"

namespace dejamip {
namespace {

using Point = std::vector<double>;
using Names = std::vector<std::string>;

/// Chooses up to `count` of the named items, each worth its position plus one.
Model choose(double count, const Names& names = {"a", "b", "c", "d"}) {
  Model model{.maximize = true};
  std::vector<Entry> all;
  for (const std::string& name : names)
    all.push_back({model.add_column(all.size() + 1.0, 0, 1, ColumnType::integer, name), 1});
  model.add_row(-infinity, all, count, "count");
  return model;
}

class Memory : public testing::ScratchFiles {
 protected:
  Instance& remember(const Model& model, Point solution) {
    const auto file = folder / fmt::format("{}.mps", past.size());
    write_model(model, file);
    return past.emplace_back(Instance{.file = file, .solution = std::move(solution)});
  }
  std::vector<const Instance*> examples() const {
    std::vector<const Instance*> all;
    all.reserve(past.size());
    for (const Instance& instance : past) all.push_back(&instance);
    return all;
  }
  Part fit(const memory::Variant& variant) const {
    const Part part =
        memory::Archivist(std::make_shared<Readings>(read_model(past.back().file))).fit(examples(), variant);
    return Policy::decode(Policy{{part}}.encode(), "memory").parts.at(0);
  }
  Plan advice(const memory::Variant& variant, const Model& model) const {
    Plan plan;
    apply_memory(fit(variant), model, plan);
    return plan;
  }
  std::vector<Instance> past;
};

TEST_F(Memory, OffersTheNearestSolutionAndOrdersStartsByTodaysObjective) {
  remember(choose(1), {0, 0, 0, 1});
  remember(choose(2), {0, 0, 1, 1});
  remember(choose(3), {0, 1, 1, 1});
  EXPECT_EQ(advice({.starts = 1}, choose(2.2)).primal.starts, (std::vector<Point>{{0, 0, 1, 1}}));
  EXPECT_EQ(advice({.starts = 2}, choose(1.2)).primal.starts,
            (std::vector<Point>{{0, 1, 1, 1}, {0, 0, 0, 1}}));
}

TEST_F(Memory, WhereOnlyCostsVaryOffersTheSolutionThatIsBestToday) {
  Model model = choose(1);
  remember(model, {0, 0, 0, 1});
  model.cost = {1, 9, 1, 1};
  remember(model, {0, 1, 0, 0});
  model.cost = {0, 5, 0, 5.1};
  EXPECT_EQ(advice({.starts = 1}, model).primal.starts, (std::vector<Point>{{0, 0, 0, 1}}));
}

TEST_F(Memory, MatchesByNameThenByPositionThenNotAtAll) {
  remember(choose(2), {0, 0, 1, 1});
  EXPECT_EQ(advice({.starts = 1}, choose(2, {"d", "new", "a", "c", "b"})).primal.starts,
            (std::vector<Point>{{1, 0, 0, 1, 0}}));
  EXPECT_EQ(advice({.starts = 1}, choose(2, {"p", "q", "r", "s"})).primal.starts,
            (std::vector<Point>{{0, 0, 1, 1}}));
  Plan plan;
  EXPECT_EQ(apply_memory(fit({.starts = 1}), choose(2, {"p", "q", "r", "s", "t"}), plan), 0);
}

TEST_F(Memory, FixesWhatPastSolutionsAgreeOnAndAveragesPseudocosts) {
  remember(choose(2), {0, 0, 1, 1}).pseudocosts.assign(4, {1, 10, 100, 1});
  remember(choose(2.5), {0, 1, 0, 1}).pseudocosts.assign(4, {3, 0, 100, 0});
  const Plan plan = advice({.neighbourhood_nodes = 50, .pseudocosts = true}, choose(2));
  ASSERT_EQ(plan.primal.neighbourhoods.size(), 1);
  EXPECT_EQ(plan.primal.neighbourhoods[0].ranges, (std::vector<Range>{{0, 0, 0}, {3, 1, 1}}));
  EXPECT_EQ(plan.primal.neighbourhoods[0].node_limit, 50);
  const auto [down, up, down_count, up_count] = plan.hooks.pseudocosts.at(2);
  EXPECT_EQ((Point{down, up, down_count, up_count}), (Point{2, 10, 4, 1}));
}

TEST_F(Memory, HoldsABoundedNumberOfSolutions) {
  const Instance one = remember(choose(2), {0, 0, 1, 1});
  past.assign(300, one);
  EXPECT_EQ(fit({.starts = 1}).tensors.at("solutions").shape[0], 100);
}

TEST_F(Memory, RefusesAPartOfAnotherVersionOrWithWrongSizes) {
  remember(choose(1), {0, 0, 0, 1});
  remember(choose(2), {0, 0, 1, 1});
  std::vector<Part> broken(4, fit({.starts = 1}));
  broken[0].version = 2;
  broken[1].tensors["solutions"].values.pop_back();
  broken[2].tensors["features"].values[0] = 1e6;
  broken[3].tensors.erase("points");
  Plan plan;
  for (const Part& part : broken) EXPECT_THROW(apply_memory(part, choose(1), plan), InputError);
}

TEST_F(Memory, HasNothingToOfferIndependentInstancesWhoseNamesRecur) {
  for (unsigned seed = 0; seed < 5; ++seed)
    remember(testing::random_model(seed, {.columns = 40, .rows = 20}), {});
  const auto unrelated = examples();
  MemoryLearner learner(std::make_shared<Readings>());
  EXPECT_FALSE(learner.collect({unrelated}));
  EXPECT_FALSE(learner.propose({unrelated}));
  EXPECT_NE(learner.excuse(), "");

  past.clear();
  remember(choose(1), {});
  remember(choose(2), {0, 0, 1, 1}).settled = true;
  const auto series = examples();
  EXPECT_EQ(MemoryLearner(std::make_shared<Readings>()).collect({series}).value().instances,
            std::vector{series[0]});
}

TEST_F(Memory, RandomRecollectionsNeverChangeTheOptimum) {
  int calls = 0;
  for (unsigned seed = 0; seed < 15; ++seed) {
    SCOPED_TRACE(seed);
    const Model model = testing::random_model(seed, {.columns = 8});
    std::mt19937 random(seed);
    past.clear();
    for (unsigned k = 0; k < 4; ++k) {
      Point guess(model.column_count());
      for (double& value : guess) value = random() % 5 == 0;
      remember(testing::random_model(100 * seed + k, {.columns = 8}), guess)
          .pseudocosts.assign(guess.size(), {1.0 * (random() % 9), 1e9, 4, 4});
    }
    const Result result = solve(model, {}, {{fit({3, 100, true})}}, techniques()).result;
    const std::optional<double> optimum = testing::optimum_by_enumeration(model);
    ASSERT_EQ(result.status, optimum ? Status::optimal : Status::infeasible);
    EXPECT_NEAR(result.objective.value_or(0), optimum.value_or(0), 1e-6);
    calls += result.parts.at(0).calls;
  }
  EXPECT_GT(calls, 30);
}

TEST_F(Memory, WhereSidesVaryItsStartsAreRepairedAndCompleted) {
  for (const auto& [family, size] :
       {std::pair{"lotsizing", std::vector{3, 6}}, {"vehicle", std::vector{20}}}) {
    SCOPED_TRACE(family);
    past.clear();
    for (int number = 1; number <= 4; ++number) {
      const Model model = generate(family, size, 1, number);
      remember(model, solve(model).result.solutions.at(0));
    }
    const Model today = generate(family, size, 2);
    for (const Point& start : advice({.starts = 3}, today).primal.starts) {
      ASSERT_FALSE(worst_violation(today, start).acceptable());
      Incumbents found(today);
      const Task task{.model = today, .incumbents = found};
      WorkingModel working(today, {});
      AdviceFollower follower(task, working);
      EXPECT_TRUE(follower.try_start(start) || follower.mend_start(start));
      EXPECT_LT(found.objective(), infinity);
    }
    const Result trained = solve(today, {.gap = 0}, {{fit({.starts = 3})}}, techniques()).result;
    const double optimum = solve(today, {.gap = 0, .engine = "highs"}).result.objective.value();
    EXPECT_NEAR(trained.objective.value(), optimum, 1e-6 * optimum);
    EXPECT_EQ(trained.parts.at(0).calls, 3);
    EXPECT_EQ(trained.trace.at(0).bound, std::nullopt) << "the first solution comes before the search";
  }
}

TEST_F(Memory, InheritsSolutionsAndPseudocostsWithoutTheOldFiles) {
  remember(choose(1), {0, 0, 0, 1}).pseudocosts.assign(4, {1, 1, 2, 2});
  remember(choose(2), {0, 0, 1, 1});
  const Part earlier = fit({.starts = 1, .pseudocosts = true});
  for (const Instance& instance : std::exchange(past, {})) std::filesystem::remove(instance.file);

  const Names names{"d", "c", "b", "a", "new"};
  remember(choose(3, names), {1, 1, 1, 0, 0}).pseudocosts.assign(5, {3, 3, 2, 2});
  const auto series = examples();
  const Part part = MemoryLearner(std::make_shared<Readings>()).inherit(earlier, {series}).fit(series);
  EXPECT_EQ(part.tensors.at("solutions").values, (Point{1, 1, 1, 0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 0}));
  for (const double count : {1, 2, 3}) {
    Plan plan;
    apply_memory(part, choose(count, names), plan);
    ASSERT_EQ(plan.primal.starts.size(), 1);
    EXPECT_EQ(std::ranges::count(plan.primal.starts[0], 1), count) << "the nearest, old or new";
    EXPECT_NEAR(plan.hooks.pseudocosts.at(0).down, (40 * 1 + 3) / 41.0, 1e-6);
    EXPECT_EQ(plan.hooks.pseudocosts.at(4).down, 3);
  }
}

TEST_F(Memory, ANewcomerIsNotRememberedAsIdle) {
  remember(choose(2), {0, 0, 1, 1});
  remember(choose(2.5, {"a", "b", "c", "d", "new"}), {0, 0, 0, 1, 1});
  EXPECT_EQ(fit({.starts = 1}).tensors.at("solutions").values.back(), 1);
}

TEST_F(Memory, WarnsWhenFarFewerNamesMatchThanInTraining) {
  remember(choose(2), {0, 0, 1, 1});
  const Policy policy{{fit({.starts = 1})}};
  EXPECT_EQ(solve(choose(2, {"a", "b", "c", "d", "e"}), {}, policy, techniques()).result.warnings, Names{});
  const Result result = solve(choose(2, {"a", "b", "y", "z"}), {}, policy, techniques()).result;
  EXPECT_NE(result.warnings.at(0).find("50% of its columns match"), std::string::npos);
  EXPECT_GT(result.parts.at(0).calls, 0);
}

TEST_F(Memory, RostersOfLastYearGiveAGoodPlanBeforeTheSearch) {
  const std::vector size{9, 7, 7};
  for (int week = 0; week < 4; ++week) {
    const Model model = generate("rostering", size, 1, week);
    remember(model, solve(model, {.gap = 0.01}).result.solutions.at(0));
  }
  const Model today = generate("rostering", size, 2);
  const Result result = solve(today, {.gap = 0.01}, {{fit({.starts = 3})}}, techniques()).result;
  EXPECT_EQ(result.parts.at(0).calls, 3);
  EXPECT_EQ(result.trace.at(0).bound, std::nullopt) << "the first solution comes before the search";
  EXPECT_LT(result.trace.at(0).objective, 1.4 * result.objective.value());
}

TEST_F(Memory, NeverProposesAPartThatHoldsNothing) {
  remember(choose(1), {0, 0, 0, 1});
  remember(choose(2), {0, 0, 1, 1});
  const auto series = examples();
  MemoryLearner learner(std::make_shared<Readings>());
  int proposed = 0;
  for (; const auto candidate = learner.propose({series}); ++proposed) {
    Plan plan;
    EXPECT_GT(apply_memory(candidate->fit(series), choose(2), plan), 0) << candidate->label;
  }
  EXPECT_GT(proposed, 0);
}

TEST(Fixtures, APolicyOfVersionOneStillLoadsAndAdvises) {
  const Policy policy = Policy::load(DEJAMIP_TESTS "/fixtures/version_1.policy");
  const Model model = read_model(DEJAMIP_TESTS "/fixtures/knapsack.mps");
  const Result result = solve(model, {}, policy, techniques()).result;
  EXPECT_NEAR(result.objective.value(), testing::optimum_by_enumeration(model).value(), 1e-6);
  EXPECT_EQ(result.warnings, Names{});
  ASSERT_EQ(result.parts.size(), 2);
  for (const PartUsage& part : result.parts) EXPECT_GT(part.calls, 0) << part.name;
}

std::vector<Engine> toy_engines() {
  const std::vector<Knob> knobs{{"cuts", Phase::cuts, {"on", "off"}},
                                {"dives", Phase::heuristics, {"some", "none", "many"}},
                                {"order", Phase::tree, {"best", "deep"}},
                                {"probes", Phase::branching, {"8", "1"}}};
  return {{.name = "slow", .knobs = knobs, .presets = {{"default"}}},
          {.name = "quick",
           .knobs = knobs,
           .presets = {{"default"}, {"lean", {{"cuts", "off"}, {"dives", "many"}}}}}};
}

TEST(Settings, TheSearchFindsTheBestEngineAndCombinesSmallGains) {
  const std::map<std::string, double> factors{
      {"off", 0.5}, {"none", 0.7}, {"many", 1.1}, {"deep", 0.93}, {"1", 0.93}};
  testing::SimulatedExecutor executor(2, [&](const Job& job) {
    const Configuration configuration =
        job.policy.empty() ? Configuration{"slow"}
                           : Configuration::from_part(Policy::decode(job.policy, "").parts[0]);
    double seconds = configuration.engine == "slow" ? 50 : 1;
    for (const auto& [knob, value] : configuration.settings) seconds *= factors.at(value);
    return testing::steady_run(job, seconds);
  });
  std::vector<Instance> instances(12);
  SettingsLearner learner(toy_engines());
  const Training training = train(instances, std::vector<Learner*>{&learner}, executor, {.budget = 300});
  EXPECT_EQ(Configuration::from_part(training.policy.parts.at(0)).describe(),
            "quick cuts=off dives=none order=deep probes=1");
}

TEST(Settings, TriesPresetsThenTheKnobsOfTheBusiestPhaseAndNoUnfitEngine) {
  const Instance instance{.unfit_engines = {"slow"}};
  const std::vector examples{&instance};
  const Evidence evidence{
      .examples = examples, .engine = "quick", .seconds = {{Phase::branching, 9}, {Phase::tree, 1}}};
  SettingsLearner learner(toy_engines());
  Names labels;
  while (const auto candidate = learner.propose(evidence)) labels.push_back(candidate->label);
  EXPECT_EQ(labels, (Names{"quick default", "quick lean", "quick probes=1", "quick order=deep",
                           "quick cuts=off", "quick dives=none", "quick dives=many"}));
}

}  // namespace
}  // namespace dejamip
