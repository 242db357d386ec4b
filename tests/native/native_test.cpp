#include "engines/native/native.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cstdlib>
#include <random>
#include <set>

#include "engines/native/lp/kernels.hpp"
#include "families/families.hpp"
#include "solve/search.hpp"
#include "support/oracle.hpp"

namespace dejamip {
namespace {

using testing::optimum_by_enumeration;
using testing::random_model;
using Counts = std::map<std::string, std::int64_t>;

/// DEJAMIP_RANDOM_MODELS raises the number of seeds in each property test.
unsigned seeds() {
  const char* given = std::getenv("DEJAMIP_RANDOM_MODELS");
  return given != nullptr ? std::stoi(given) : 250;
}

struct Answer {
  Outcome outcome;
  double objective;
  std::vector<double> x;
};

Answer run(const Engine& engine, const Model& model, const std::function<void(Task&)>& adjust = {}) {
  Incumbents incumbents(model);
  Task task{model, incumbents, {.gap = {0, 1e-6}}};
  if (adjust) adjust(task);
  Answer answer{run_on(engine, task).outcome, incumbents.objective()};
  if (const auto best = incumbents.best()) answer.x = best->x;
  return answer;
}

Answer run_native(const Model& model, const Settings& settings = {}) {
  return run(native_engine(), model, [&](Task& task) { task.settings = settings; });
}

/// Every third seed has the defaults. Of the others, half go without presolve, which solves most tiny models
/// alone.
Settings random_settings(unsigned seed) {
  Settings settings;
  if (seed % 3 == 0) return settings;
  std::mt19937 random(seed);
  for (const Knob& knob : native_engine().knobs)
    settings[knob.name] = knob.values[random() % knob.values.size()];
  if (seed % 3 == 1) settings["presolve"] = "off";
  return settings;
}

void expect_optimum(const Answer& answer, double optimum) {
  EXPECT_EQ(answer.outcome.stop, Stop::finished);
  if (optimum == infinity) {
    EXPECT_EQ(answer.objective, infinity);
    EXPECT_EQ(answer.outcome.bound, infinity);
    return;
  }
  const double tolerance = 1e-5 * (1 + std::abs(optimum));
  EXPECT_NEAR(answer.objective, optimum, tolerance);
  EXPECT_NEAR(answer.outcome.bound, optimum, tolerance);
}

void add(Counts& total, const Outcome& outcome) {
  for (const auto& [name, count] : outcome.counts) total[name] += count;
}

Model family(std::string_view name, std::vector<int> size, unsigned seed) {
  Model model = generate(name, size, seed);
  if (std::exchange(model.maximize, false))
    for (double& cost : model.cost) cost = -cost;
  model.offset = 0;
  return model;
}

TEST(NativeEngine, AgreesWithEnumeration) {
  Counts counts;
  for (unsigned seed = 0; seed < seeds(); ++seed) {
    SCOPED_TRACE(seed);
    const Model model = random_model(seed, {12, 2 + static_cast<int>(seed % 7), 0, false, seed % 4 == 0});
    const Answer answer = run_native(model, random_settings(seed));
    expect_optimum(answer, optimum_by_enumeration(model).value_or(infinity));
    add(counts, answer.outcome);
  }
  for (const char* event : {"pivots", "cuts", "propagations", "cost fixings", "strong probes"})
    EXPECT_GT(counts[event], 0) << event;
}

Model mixed_model(unsigned seed) {
  const int columns = 15 + seed % 31, rows = 5 + seed % 17;
  return random_model(seed, {columns, rows, seed % 10 == 9 ? 1 : 0.35, seed % 2 == 0, seed % 5 < 2});
}

TEST(NativeEngine, AgreesWithThePeersOnMixedModels) {
  Counts counts;
  const auto lean = [](Task& task) {
    task.settings = scip_engine().presets.at(1).settings;
    task.limits.deadline = Deadline(3);  // SCIP can loop for ever on an unbounded model.
  };
  for (unsigned seed = 0; seed < seeds(); ++seed) {
    SCOPED_TRACE(seed);
    const Model model = mixed_model(seed);
    const Answer answer = run_native(model, random_settings(seed));
    add(counts, answer.outcome);
    Answer peer = run(scip_engine(), model, lean);
    if (peer.outcome.stop == Stop::unbounded_or_empty) {
      ++counts["unbounded"];
      EXPECT_FALSE(answer.outcome.stop == Stop::finished && answer.objective < infinity);
    } else if (answer.outcome.stop == Stop::gave_up) {
      ++counts["left to a peer"];
      EXPECT_LE(answer.outcome.bound, peer.objective + 1e-5);
    } else {
      // A peer can be wrong too; then the other one must side with us.
      if (peer.outcome.stop != Stop::finished ||
          std::abs(peer.objective - answer.objective) > 1e-5 * (1 + std::abs(answer.objective))) {
        ++counts["second opinions"];
        peer = run(highs_engine(), model);
      }
      expect_optimum(answer, peer.objective);
    }
  }
  EXPECT_LE(counts["left to a peer"], seeds() / 50);
  for (const char* event : {"restarts", "dives", "local searches", "rins", "rens", "unbounded"})
    EXPECT_GT(counts[event], 0) << event;
  for (const char* event : {"unbounded", "left to a peer", "second opinions", "hand-overs"})
    RecordProperty(event, counts[event]);
}

TEST(NativeEngine, PresolveDoesNotMakeAnUnboundedModelOptimal) {
  const Model model = mixed_model(1584);  // HiGHS 1.15 finds an optimum of -188.7 here.
  EXPECT_EQ(run(scip_engine(), model).outcome.stop, Stop::unbounded_or_empty);
  for (const Engine* engine : {&native_engine(), &highs_engine()})
    EXPECT_NE(run(*engine, model).outcome.stop, Stop::finished);
}

TEST(NativeEngine, EveryKnobValueKeepsTheOptimumOfRealFamilies) {
  const std::vector<Model> models{family("knapsack", {3, 30}, 1),  family("setcover", {120, 160}, 2),
                                  family("auctions", {30, 90}, 3), family("netdesign", {7, 20, 5}, 4),
                                  family("indset", {70}, 5),       family("lotsizing", {3, 6}, 6)};
  Counts counts;
  for (const Model& model : models) {
    const double optimum = run(highs_engine(), model).objective;
    for (const Knob& knob : native_engine().knobs) {
      for (const std::string& value : std::span(knob.values).subspan(1)) {
        SCOPED_TRACE(model.name + " " + knob.name + "=" + value);
        const Answer answer = run_native(model, {{knob.name, value}});
        expect_optimum(answer, optimum);
        add(counts, answer.outcome);
      }
    }
  }
  for (const char* event : {"shrinks", "jumps", "roundings"}) EXPECT_GT(counts[event], 0) << event;
}

TEST(NativeEngine, EveryInstructionSetGivesTheOptimum) {
  const Model model = family("knapsack", {5, 30}, 7);
  const double optimum = run(highs_engine(), model).objective;
  std::set<std::string> ran;
  std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  targets.push_back(HWY_SCALAR);
  for (const std::int64_t target : targets) {
    hwy::SetSupportedTargetsForTest(target);
    ran.insert(native::select_kernels().instruction_set);
    expect_optimum(run_native(model), optimum);
  }
  hwy::SetSupportedTargetsForTest(0);
  EXPECT_GT(ran.size(), 1);
}

TEST(NativeEngine, AHugeCostDoesNotHideASmallOneOnAnUnboundedColumn) {
  Model model;
  const int excess = model.add_column(1e9, 0, infinity, ColumnType::continuous);
  const int sold = model.add_column(-5e-5, 0, infinity, ColumnType::continuous);
  model.add_row(-infinity, std::vector<Entry>{{excess, -1}, {sold, 1}}, 1e7);
  expect_optimum(run_native(model), -500);
}

TEST(NativeEngine, BoundsThatCrossByARoundingErrorAreNotInfeasible) {
  Model model;
  const int x = model.add_column(10, 0.1 + 0.2, 0.3, ColumnType::continuous);
  model.add_row(0.1 + 0.2, std::vector<Entry>{{x, 1}}, 0.3);
  expect_optimum(run_native(model), 3);
}

class HardKnapsack : public ::testing::Test {
 protected:
  Answer solve(const std::function<void(Task&)>& adjust) const { return run(native_engine(), model, adjust); }

  const Model model = family("knapsack", {10, 60}, 3);
  const Answer alone = solve({});
};

TEST_F(HardKnapsack, OneSeedRepeatsExactly) {
  ASSERT_GT(alone.outcome.nodes, 10000);
  const Answer again = solve({});
  EXPECT_EQ(again.outcome.counts, alone.outcome.counts);
  EXPECT_EQ(again.x, alone.x);
}

TEST_F(HardKnapsack, ThreadsKeepTheOptimumAndRepeatWhenAskedTo) {
  expect_optimum(solve([](Task& task) { task.threads = 2; }), alone.objective);
  const auto deterministic = [](Task& task) {
    task.threads = 3;
    task.deterministic = true;
  };
  const Answer first = solve(deterministic), second = solve(deterministic);
  expect_optimum(first, alone.objective);
  EXPECT_NE(first.outcome.counts, alone.outcome.counts) << "the threads never started";
  EXPECT_EQ(first.outcome.counts, second.outcome.counts);
  EXPECT_EQ(first.x, second.x);
}

TEST_F(HardKnapsack, ATinyQueueStillFinishes) {
  expect_optimum(solve([](Task& task) {
                   task.limits.memory_bytes = 300'000;
                   task.settings = {{"nodes", "best-bound"}};
                 }),
                 alone.objective);
}

TEST_F(HardKnapsack, LimitsLeaveAValidBound) {
  for (const Limits& limits : {Limits{.nodes = 50}, Limits{.work = 0.002}, Limits{.deadline = Deadline(0)}}) {
    const Answer answer = solve([&](Task& task) { task.limits = limits; });
    EXPECT_EQ(answer.outcome.stop, Stop::limit);
    EXPECT_LE(answer.outcome.bound, alone.objective);
    EXPECT_LT(answer.outcome.explored, 1);
  }
}

TEST_F(HardKnapsack, ACutoffAsksForStrictlyBetterSolutions) {
  const Answer at = solve([&](Task& task) { task.cutoff = alone.objective; });
  EXPECT_EQ(at.outcome.stop, Stop::finished);
  EXPECT_NEAR(at.outcome.bound, alone.objective, 1e-6);
  expect_optimum(solve([&](Task& task) { task.cutoff = alone.objective + 0.5; }), alone.objective);
}

TEST_F(HardKnapsack, MisleadingPseudocostsCostOnlyTime) {
  const Answer answer = solve([&](Task& task) {
    for (int j = 0; j < model.column_count(); ++j)
      task.hooks.pseudocosts.push_back({j % 2 == 0 ? 50.0 + j : -1, j % 3 == 0 ? NAN : 70.0, 4, 4});
  });
  expect_optimum(answer, alone.objective);
  EXPECT_NE(answer.outcome.nodes, alone.outcome.nodes);
}

TEST(NativeEngine, TheDebugModeStopsWhereAKnownOptimumIsCutOff) {
  const Model model = family("knapsack", {3, 25}, 2);
  const auto follow = [&](std::vector<double> x) {
    native::Options options =
        native::read_options({{"presolve", "off"}, {"cuts", "off"}, {"heuristics", "off"}}, model);
    options.known_optimum = std::move(x);
    Incumbents incumbents(model);
    return native::solve({model, incumbents}, options);
  };
  EXPECT_EQ(follow(run(highs_engine(), model).x).stop, Stop::finished);
  // Taking every item is worth more than the optimum, and must be cut off because it does not fit.
  EXPECT_THROW(follow(model.upper), std::logic_error);
}

}  // namespace
}  // namespace dejamip
