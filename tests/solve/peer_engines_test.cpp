#include <gtest/gtest.h>

#include <csignal>
#include <future>

#include "engines/restriction.hpp"
#include "models.hpp"
#include "support/oracle.hpp"

namespace dejamip {
namespace {

using testing::knapsack;
using testing::optimum_by_enumeration;

/// A task with its own incumbents and a gap of zero.
struct Trial {
  explicit Trial(Model given) : model(std::move(given)) {}
  Model model;
  Incumbents incumbents{model};
  Task task{.model = model, .incumbents = incumbents, .limits = {.gap = {.relative = 0}}};
};

void expect_optimum(const Engine& engine, Trial& trial, std::optional<double> optimum) {
  const Outcome outcome = engine.run(trial.task);
  ASSERT_EQ(outcome.stop, Stop::finished);
  if (optimum) {
    EXPECT_NEAR(trial.incumbents.objective(), *optimum, 1e-6);
    EXPECT_NEAR(outcome.bound, *optimum, 1e-5);
  } else {
    EXPECT_EQ(outcome.bound, infinity);
  }
}

class Peer : public ::testing::TestWithParam<const char*> {
 protected:
  const Engine& engine = find_engine(GetParam());
};
INSTANTIATE_TEST_SUITE_P(Engines, Peer, ::testing::Values("scip", "highs"),
                         [](const auto& info) { return info.param; });

TEST_P(Peer, AgreesWithEnumerationAndNeverReportsAFalseBound) {
  int infeasible = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Trial trial(testing::random_model(seed, {.badly_scaled = seed % 3 == 0}));
    const auto optimum = optimum_by_enumeration(trial.model);
    trial.task.hooks.on_progress = [&](const Progress& now) {
      EXPECT_LE(now.bound, optimum.value_or(infinity) + 1e-6);
    };
    expect_optimum(engine, trial, optimum);
    infeasible += !optimum;
  }
  EXPECT_GT(infeasible, 0);
}

TEST_P(Peer, NoPresetOrKnobChangesTheOptimum) {
  std::vector<Settings> all{{{"no such knob", "on"}, {engine.knobs[0].name, "no such value"}}};
  for (const Preset& preset : engine.presets) {
    for (const auto& [knob, value] : preset.settings) EXPECT_EQ(choice(engine, preset.settings, knob), value);
    all.push_back(preset.settings);
  }
  for (const Knob& knob : engine.knobs)
    for (std::size_t k = 1; k < knob.values.size(); ++k) all.push_back({{knob.name, knob.values[k]}});
  const Model model = knapsack(1, 11);
  const auto optimum = optimum_by_enumeration(model);
  for (const Settings& settings : all) {
    SCOPED_TRACE(::testing::PrintToString(settings));
    Trial trial(model);
    trial.task.settings = settings;
    expect_optimum(engine, trial, optimum);
  }
}

TEST_P(Peer, ACutoffProvesOnlyThatNothingIsBetter) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    const Model model = knapsack(seed, 10);
    const double optimum = *optimum_by_enumeration(model);
    Trial trial(model);
    trial.task.cutoff = optimum + std::array{-40.0, 0.0, 0.5, 40.0}[seed % 4];
    const Outcome outcome = engine.run(trial.task);
    EXPECT_EQ(outcome.stop, Stop::finished) << seed;
    EXPECT_NEAR(outcome.bound, std::min(optimum, trial.task.cutoff), 1e-5) << seed;
    if (trial.task.cutoff > optimum) {
      EXPECT_EQ(trial.incumbents.objective(), optimum) << seed;
    }
  }
}

TEST_P(Peer, ClosesTheGapWithAConstantThatCancelsTheObjective) {
  Trial trial(knapsack(2, 16));
  const double optimum = *optimum_by_enumeration(trial.model);
  trial.task.limits.gap = {.relative = 0.2, .offset = -optimum};
  expect_optimum(engine, trial, optimum);
}

TEST_P(Peer, StopsAtAWideGapOrANodeLimitWithAValidBound) {
  Trial wide(knapsack(0, 60, 5)), limited(wide.model);
  wide.task.limits.gap.relative = 0.1;
  wide.task.settings = limited.task.settings = engine.presets[1].settings;
  const Outcome closed = engine.run(wide.task);
  EXPECT_EQ(closed.stop, Stop::finished);
  EXPECT_LT(closed.bound, wide.incumbents.objective() - 1);

  limited.task.limits.nodes = 20;
  const Outcome open = engine.run(limited.task);
  EXPECT_EQ(open.stop, Stop::limit);
  EXPECT_NEAR(open.nodes, 20, 10);
  EXPECT_LT(open.bound, limited.incumbents.objective());
  EXPECT_GT(open.bound, 1.1 * limited.incumbents.objective());
}

TEST_P(Peer, TakesASolutionThatArrivesDuringTheSearch) {
  Trial donor(knapsack(5, 30, 4)), trial(donor.model);
  donor.task.settings = scip_engine().presets[1].settings;
  scip_engine().run(donor.task);
  trial.task.settings = {{"heuristics", "off"},
                         {"feasibility_jump", "off"},
                         {"separating", "off"},
                         {"rins", "off"},
                         {"rens", "off"}};
  trial.task.hooks.on_progress = [&](const Progress&) { trial.incumbents.offer(donor.incumbents.best()->x); };
  Outcome outcome = engine.run(trial.task);
  EXPECT_EQ(outcome.stop, Stop::finished);
  EXPECT_NEAR(outcome.bound, donor.incumbents.objective(), 1e-5);
  EXPECT_EQ(outcome.counts["incumbents taken"], 1);
}

TEST_P(Peer, StopsOnAFlagAndLeavesSignalsAlone) {
  Trial trial(knapsack(0, 250, 30));
  std::atomic<bool> stop = false;
  trial.task.limits.deadline = Deadline().or_when(stop);
  const auto before = std::signal(SIGINT, SIG_IGN);
  trial.task.hooks.on_progress = [&](const Progress&) {
    EXPECT_EQ(std::signal(SIGINT, SIG_IGN), SIG_IGN);
    stop = true;
  };
  EXPECT_EQ(engine.run(trial.task).stop, Stop::limit);
  std::signal(SIGINT, before);
}

TEST_P(Peer, PassesOnAnExceptionFromACallback) {
  Trial trial(knapsack(0, 30));
  trial.task.hooks.on_progress = [](const Progress&) { throw std::domain_error("from the hook"); };
  EXPECT_THROW(engine.run(trial.task), std::domain_error);
}

TEST_P(Peer, RunsOnSeveralThreadsWithDifferentThreadCountsAndInsideItself) {
  const auto run = [&](unsigned seed) {
    for (const int threads : {2, 1}) {
      Trial trial(knapsack(seed, 12)), inner(knapsack(seed, 5));
      trial.task.threads = threads;
      trial.task.hooks.on_progress = [&](const Progress&) {
        if (!inner.incumbents.best()) expect_optimum(engine, inner, optimum_by_enumeration(inner.model));
      };
      expect_optimum(engine, trial, optimum_by_enumeration(trial.model));
      EXPECT_TRUE(inner.incumbents.best());
    }
  };
  auto other = std::async(std::launch::async, run, 1);
  run(2);
  other.get();
}

TEST_P(Peer, SettlesModelsWithoutColumnsOrWithCrossedBounds) {
  Trial empty{Model{}};
  expect_optimum(engine, empty, 0);
  Model violated, crossed;
  violated.add_row(1, {}, 2);
  crossed.add_column(1, 0.2, 0.8, ColumnType::integer);
  for (const Model& model : {violated, crossed}) {
    Trial trial(model);
    expect_optimum(engine, trial, std::nullopt);
  }
}

TEST_P(Peer, GivesAFiniteValueToAFreeColumnWithoutCost) {
  Model model;
  model.add_column(-1, 0, 7, ColumnType::integer);
  model.add_column(0, -infinity, infinity, ColumnType::integer);
  model.add_row(0.5, testing::Entries{{0, -3}, {1, 2}}, infinity);
  Trial trial(model);
  expect_optimum(engine, trial, -7);
}

TEST(Scip, ReportsPseudocostsAndPhasesAndTakesPseudocostsBack) {
  Trial first(knapsack(3, 40, 5)), second(first.model);
  first.task.settings =
      second.task.settings = {{"separating", "off"}, {"heuristics", "off"}, {"restarts", "off"}};
  first.task.settings["heuristics"] = "fast";
  first.task.limits.nodes = 400;
  const Outcome learned = scip_engine().run(first.task);
  ASSERT_EQ(learned.pseudocosts.size(), 40);
  EXPECT_GT(
      std::ranges::count_if(learned.pseudocosts, [](auto cost) { return cost.up > 0 && cost.up_count > 0; }),
      5);
  EXPECT_EQ(learned.seconds.size(), 5);
  EXPECT_GT(learned.explored, 0);
  EXPECT_LT(learned.explored, 1);

  // With no strong branching and no child solved, what comes back is what went in.
  second.task.hooks.pseudocosts.assign(40, {.down = 3, .up = 5, .down_count = 2, .up_count = 1});
  second.task.settings["branching"] = "pscost";
  second.task.limits.nodes = 1;
  const Pseudocost echo = scip_engine().run(second.task).pseudocosts.at(7);
  EXPECT_NEAR(echo.down, 3, 1e-3);
  EXPECT_NEAR(echo.up, 5, 1e-3);
  EXPECT_EQ(echo.down_count, 2);
}

TEST(Scip, HandingSubtreesOverKeepsTheOptimumThroughPresolveAndRestarts) {
  std::int64_t handovers = 0, after_restarts = 0;
  for (unsigned seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    Trial plain(seed % 6 == 0
                    ? knapsack(seed, 64, 2)
                    : testing::random_model(seed, {.columns = 40, .rows = 10, .continuous_share = 0.2}));
    Trial trial(plain.model);
    plain.task.settings = scip_engine().presets[1].settings;
    trial.task.settings = {
        {"handover", "50"}, {"heuristics", seed % 4 ? "off" : "fast"}, {"separating", "off"}};
    ASSERT_EQ(scip_engine().run(plain.task).stop, Stop::finished);
    Outcome outcome = scip_engine().run(trial.task);
    EXPECT_EQ(outcome.stop, Stop::finished);
    if (plain.incumbents.best()) {
      EXPECT_NEAR(trial.incumbents.objective(), plain.incumbents.objective(), 1e-4);
    }
    handovers += outcome.counts["handovers"];
    if (outcome.counts["restarts"] > 0) after_restarts += outcome.counts["handovers"];
  }
  EXPECT_GT(handovers, 10);
  EXPECT_GT(after_restarts, 0);
}

TEST(Highs, ARunThatMissesItsDeadlineKeepsItsBoundAndLeavesTheTaskAlone) {
  Trial trial(knapsack(0, 250, 30));
  std::atomic<bool> stop = false;
  double reported = -infinity;
  trial.task.limits.deadline = Deadline().or_when(stop);
  trial.task.hooks.on_progress = [&](const Progress& now) {
    if (now.bound == -infinity || stop.exchange(true)) return;
    reported = now.bound;
    std::this_thread::sleep_for(std::chrono::milliseconds(400));
  };
  const Outcome outcome = highs_engine().run(trial.task);
  EXPECT_EQ(outcome.stop, Stop::limit);
  EXPECT_GT(reported, -infinity);
  EXPECT_GE(outcome.bound, reported);
}

TEST(Restriction, HasTheOptimumOfTheModelWithThoseBounds) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    Trial whole(testing::random_model(seed));
    Model bounded = whole.model;
    std::vector<Range> ranges;
    for (int j = seed % 3; j < bounded.column_count(); j += 4) {
      bounded.upper[j] = bounded.lower[j] = seed % 2 ? bounded.lower[j] : bounded.upper[j];
      ranges.push_back({j, bounded.lower[j], bounded.upper[j]});
    }
    const Restriction part(whole.model, ranges);
    EXPECT_LT(part.model().column_count(), bounded.column_count());
    part.search(whole.task, highs_engine().run);
    const auto optimum = optimum_by_enumeration(bounded);
    ASSERT_EQ(whole.incumbents.best().has_value(), optimum.has_value()) << seed;
    if (optimum) {
      EXPECT_NEAR(whole.incumbents.objective(), *optimum, 1e-6) << seed;
    }
  }
}

}  // namespace
}  // namespace dejamip
