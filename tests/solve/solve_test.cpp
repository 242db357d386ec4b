#include "solve/solve.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "families/families.hpp"
#include "model/check.hpp"
#include "models.hpp"
#include "solve/family.hpp"
#include "solve/repair.hpp"
#include "solve/search.hpp"
#include "support/oracle.hpp"

namespace dejamip {
namespace {

using ::testing::Contains;
using testing::Entries;
using ::testing::HasSubstr;
using testing::knapsack;
using testing::optimum_by_enumeration;

void expect_answer(const Model& model, const Result& result, std::optional<double> optimum) {
  ASSERT_EQ(to_string(result.status), optimum ? "optimal" : "infeasible");
  ASSERT_EQ(result.solutions.empty(), !optimum);
  if (!optimum) return;
  EXPECT_NEAR(*result.objective, *optimum, 1e-5);
  EXPECT_NEAR(*result.bound, *optimum, 1e-5 + 1e-4 * std::abs(*optimum));
  EXPECT_NEAR(model.objective(result.solutions[0]), *optimum, 1e-5);
  EXPECT_TRUE(worst_violation(model, result.solutions[0]).acceptable());
  EXPECT_EQ(result.trace.back().objective, *result.objective);
}

class Solve : public ::testing::TestWithParam<const char*> {
 protected:
  SolveOptions options{.engine = GetParam()};
};
INSTANTIATE_TEST_SUITE_P(Engines, Solve, ::testing::Values("auto", "native", "scip", "highs"),
                         [](const auto& info) { return info.param; });

TEST_P(Solve, AgreesWithEnumerationInEitherSenseAndWithAConstant) {
  for (unsigned seed = 100; seed < 130; ++seed) {
    SCOPED_TRACE(seed);
    Model model = testing::random_model(seed);
    model.maximize = seed % 2 == 0;
    model.offset = std::array{0.0, 1e7, -12.5}[seed % 3];
    expect_answer(model, solve(model, options).result, optimum_by_enumeration(model));
  }
}

TEST_P(Solve, NoBigMLeaksIntoTheAnswer) {
  for (const double big_m : {1e7, 1e9, 1e11}) {
    SCOPED_TRACE(big_m);
    const auto [model, length] = testing::schedule(3, big_m);
    expect_answer(model, solve(model, options).result, length);
  }
}

TEST_P(Solve, TellsUnboundedFromInfeasible) {
  for (const double side : {0, 1}) {
    Model model;
    for (int j = 0; j < 2; ++j) model.add_column(-1, 0, infinity, ColumnType::integer);
    model.add_row(side, Entries{{0, 2}, {1, -2}}, side);
    const Result result = solve(model, options).result;
    EXPECT_EQ(result.status, side == 0 ? Status::unbounded : Status::infeasible);
    EXPECT_FALSE(result.objective || result.bound);
  }
}

TEST_P(Solve, TakesTinyAndHugeNumbers) {
  for (const double entry : {1e-11, 1e16}) {
    Model model;
    model.add_column(-1, 0, 1e30, ColumnType::integer);
    model.add_row(-1e30, Entries{{0, entry}}, 7.5 * entry);
    expect_answer(model, solve(model, options).result, -7);
  }
}

TEST_P(Solve, ALimitKeepsTheBestSolution) {
  const Model model = knapsack(0, 250, 30);
  options.starts = {std::vector<double>(250)};
  options.deadline = Deadline(0.1);
  const Result timed = solve(model, options).result;
  EXPECT_EQ(timed.status, Status::time_limit);
  EXPECT_TRUE(timed.objective);

  options.deadline = Deadline();
  options.memory_bytes = 1 << 20;
  const Result starved = solve(model, options).result;
  EXPECT_EQ(starved.status, Status::memory_limit);
  EXPECT_TRUE(starved.objective);
}

/// Adds each kind of special constraint to a small integer model, and enumerates with the solution check.
TEST(SpecialConstraints, AgreeWithEnumeration) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Model model = testing::random_model(seed, {.columns = 6, .rows = 3});
    const int on = model.add_column(seed % 2 ? 3 : -3, 0, 1, ColumnType::integer);
    const int semi = model.add_column(1, -3, 4, ColumnType::integer);
    const Model box{.cost = model.cost, .lower = model.lower, .upper = model.upper, .type = model.type};
    model.maximize = seed % 3 == 0;
    model.type[semi] = ColumnType::semiinteger;
    (seed % 2 ? model.lower[semi] : model.upper[semi]) = seed % 2 ? 2 : -2;
    model.add_row(-1, Entries{{0, 1}, {semi, 1}}, 2);
    model.indicators = {{0, on, seed % 4 < 2}, {3, on, seed % 4 >= 2}};
    if (seed % 5 < 2) model.sets = {{"s", static_cast<int>(1 + seed % 5), {{1, 4}, {2, 1}, {3, 3}, {4, 2}}}};
    if (seed % 5 == 2) model.quadratic_cost = {{0, 1, 2}, {semi, semi, -0.5}};
    if (seed % 5 > 2) model.quadratic_rows = {{seed % 5 == 3 ? 0 : 1, {{2, 3, 1}, {4, 4, -1}}}};

    std::optional<double> optimum;
    SolveOptions options;
    testing::for_each_feasible_point(box, [&](std::span<const double> x) {
      if (!worst_violation(model, x).acceptable()) return;
      if (!optimum && seed % 2) options.starts = {{x.begin(), x.end()}};
      const double value = model.objective(x);
      if (!optimum || (model.maximize ? value > *optimum : value < *optimum)) optimum = value;
    });
    expect_answer(model, solve(model, options).result, optimum);
  }
}

TEST(Options, RelaxDropsIntegrality) {
  Model model{.maximize = true};
  model.add_column(7, 0, infinity, ColumnType::integer);
  model.add_column(5, 0, infinity, ColumnType::integer);
  model.add_row(-infinity, Entries{{0, 4}, {1, 3}}, 19);
  model.add_row(-infinity, Entries{{0, 3}, {1, 1}}, 10);
  EXPECT_NEAR(*solve(model, {.relax = true}).result.objective, 32.4, 1e-9);
}

TEST(Options, ThePoolHoldsDistinctSolutionsBestFirst) {
  const Model model = knapsack(4, 14);
  const auto pool = solve(model, {.engine = "scip", .pool = 3}).result.solutions;
  ASSERT_EQ(pool.size(), 3);
  EXPECT_EQ(model.objective(pool[0]), optimum_by_enumeration(model));
  EXPECT_LE(model.objective(pool[1]), model.objective(pool[2]));
  EXPECT_NE(pool[1], pool[2]);
}

TEST(Options, AnInfeasibleStartIsRepairedAndKeptWhereItCanBe) {
  Model model;
  for (int j = 0; j < 6; ++j) model.add_column(1, 0, 3, ColumnType::integer);
  model.add_column(1, 0, 9, ColumnType::continuous);
  model.add_row(5, Entries{{0, 1}, {6, 1}}, infinity);
  model.add_row(-infinity, Entries{{1, 1}, {2, 1}}, 3);
  const auto first_objective = [&](const std::vector<double>& start) {
    const Result result = solve(model, {.starts = {start}}).result;
    EXPECT_THAT(result.warnings, Contains(HasSubstr("was repaired")));
    return result.trace.front().objective;
  };
  EXPECT_EQ(first_objective({2, 1, 1, 2, 2, 2, 0}), 13);  // Only the continuous column moves.
  EXPECT_GE(first_objective({2, 3, 3, 2, 2, 2, 3}), 11);  // The columns of the violated row move.
  model.add_row(-infinity, Entries{{0, 1}, {1, 1}, {2, 1}, {3, 1}, {4, 1}, {5, 1}}, 9);
  EXPECT_GE(first_objective({2, 1, 1, 2, 2, 2, 3}), 6);  // All are in one, so the nearest point is sought.
}

TEST(Opening, TheNativeEngineGoesFirstAndThePeerFinishes) {
  const Model easy = knapsack(0, 14), hard = knapsack(0, 250, 30);
  for (const char* peer : {"scip", "highs"}) {
    SolveOptions options{.engine = peer, .settings = {{"opening", "0.1"}}};
    expect_answer(easy, solve(easy, options).result, optimum_by_enumeration(easy));
    options.deadline = Deadline(0.5);
    const Solved solved = solve(hard, options);
    EXPECT_GT(solved.search.counts.at("pivots"), 0);
    EXPECT_EQ(solved.result.engine, peer);
  }
}

TEST(Input, AMalformedModelIsRefused) {
  const std::function<void(Model&)> faults[] = {
      [](Model& model) { model.cost[0] = std::nan(""); },
      [](Model& model) { model.lower.pop_back(); },
      [](Model& model) { model.add_row(0, Entries{{9, 1}}, 1); },
      [](Model& model) { model.add_row(0, Entries{{1, 1}, {1, 2}}, 1); },
      [](Model& model) { model.add_row(0, Entries{{1, 1e20}}, 1); },
      [](Model& model) { model.indicators = {{0, 5, true}}; }};
  for (const auto& fault : faults) {
    Model model = knapsack(0, 3);
    fault(model);
    EXPECT_THROW(static_cast<void>(solve(model)), InputError);
  }
}

const Technique fake_techniques[] = {
    {"noise",
     [](const Part& part, const Model& model, Plan& plan) {
       std::mt19937 random(part.version);
       const auto value = [&] {
         return std::array{0.0, 1.0, -7.0, 0.5, std::nan(""), infinity}[random() % 6];
       };
       plan.engine = part.version % 2 ? "scip" : "not an engine";
       plan.primal.starts = {{}, {1, 2}};
       plan.primal.neighbourhoods = {{{{-1, 0, 0}, {999, 1, 1}}, -5}, {}};
       for (int j = 0; j < model.column_count(); ++j) {
         plan.primal.starts[0].push_back(value());
         plan.primal.neighbourhoods[1].ranges.push_back({j, value(), value()});
         plan.hooks.pseudocosts.push_back({value(), value(), value(), value()});
       }
       return 4;
     }},
    {"zeros",
     [](const Part&, const Model& model, Plan& plan) {
       auto& fixings = plan.primal.neighbourhoods.emplace_back().ranges;
       for (int j = 1; j < model.column_count(); ++j) fixings.push_back({j, 0, 0});
       return 1;
     }},
    {"broken", [](const Part&, const Model&, Plan&) -> int { throw InputError("too new"); }}};

TEST(Policy, NoAdviceChangesTheOptimum) {
  for (int seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    const Model model = seed % 4 == 1 ? knapsack(seed, 12) : testing::random_model(seed);
    const Result result = solve(model, {}, {.parts = {{"noise", seed}}}, fake_techniques).result;
    expect_answer(model, result, optimum_by_enumeration(model));
    EXPECT_EQ(result.parts.at(0).calls, 4);
  }
}

TEST(Policy, ANeighbourhoodIsSearchedFirstAndUnusablePartsAreReported) {
  const Model model = knapsack(0, 12);
  const Policy policy{.parts = {{"broken"}, {"zeros"}, {"future"}, {"noise"}}};
  const Result result = solve(model, {.without = {"noise", "typo"}}, policy, fake_techniques).result;
  EXPECT_THAT(result.trace, Contains(::testing::Field(&TracePoint::objective, model.cost[0])));
  ASSERT_EQ(result.parts.size(), 2);
  EXPECT_EQ(result.parts[0].calls, 0);
  EXPECT_EQ(result.parts[1].calls, 1);
  for (const char* word : {"too new", "future", "typo"})
    EXPECT_THAT(result.warnings, Contains(HasSubstr(word)));
}

TEST(Policy, DeclinesOnAnotherFamily) {
  const std::vector summaries{summarize(knapsack(0, 10)), summarize(knapsack(1, 10))};
  const Policy policy{.parts = {{"zeros"}}, .family = describe_family(summaries)};
  EXPECT_EQ(solve(knapsack(2, 14), {}, policy, fake_techniques).result.parts.at(0).calls, 1);
  const Result other = solve(testing::schedule(3, 100).model, {}, policy, fake_techniques).result;
  EXPECT_EQ(other.parts.at(0).calls, 0);
  EXPECT_THAT(other.warnings, Contains(HasSubstr("unlike the family")));
}

TEST(Family, AdmitsLargerInstancesOfItsOwnKindAndNoOtherKind) {
  // These have the same kinds of row in like shares, which is all that a summary sees.
  const auto kind = [](const Family& family) -> std::string_view {
    if (family.name == "matching") return "auctions";
    return std::ranges::count(std::array{"binpacking", "pmedian", "placement"}, family.name) > 0
               ? "assignment"
               : family.name;
  };
  for (const Family& trained : families()) {
    const std::vector summaries{summarize(dejamip::generate(trained.name, {}, 0)),
                                summarize(dejamip::generate(trained.name, {}, 1))};
    const Part family = describe_family(summaries);
    std::vector<int> larger = trained.default_size;
    for (int& dimension : larger) dimension += dimension * 3 / 4;
    EXPECT_EQ(family_mismatch(family, dejamip::generate(trained.name, larger, 2)), std::nullopt)
        << trained.name;
    for (const Family& other : families()) {
      if (other.name != trained.name && kind(other) == kind(trained)) continue;
      EXPECT_EQ(family_mismatch(family, dejamip::generate(other.name, {}, 3)).has_value(),
                other.name != trained.name)
          << trained.name << " on " << other.name;
    }
  }
}

Engine fake_engine(Outcome (*run)(const Task&)) {
  return {"fake", [](const Model&) { return true; }, run};
}

TEST(LeakGuard, SplitsWhenTightTolerancesDoNotHelp) {
  const Engine loose = fake_engine([](const Task& task) {
    Task lax = task;
    lax.strict = false;
    return highs_engine().run(lax);
  });
  const auto [model, length] = testing::schedule(3, 1e8);
  Incumbents incumbents(model, 1, repair_by_completing(model, {}));
  Search search = run_on(loose, {.model = model, .incumbents = incumbents});
  EXPECT_EQ(search.outcome.stop, Stop::finished);
  EXPECT_NEAR(incumbents.objective(), length, 1e-6);
  EXPECT_NEAR(search.outcome.bound, length, 1e-2);
  EXPECT_GT(search.outcome.counts["leak splits"], 0);
}

TEST(Search, AnotherEngineTakesOverFromOneThatGivesUpOrClaimsTooMuch) {
  const Model model = knapsack(0, 10);
  for (const Engine& failing :
       {fake_engine([](const Task&) { return Outcome{.nodes = 1000}; }),
        fake_engine([](const Task&) { return Outcome{Stop::finished, infinity, 1000}; })}) {
    Incumbents incumbents(model);
    incumbents.offer(std::vector<double>(10));
    const Task task{.model = model, .incumbents = incumbents};
    const Search search = fall_back(task, run_on(failing, task));
    EXPECT_EQ(incumbents.objective(), optimum_by_enumeration(model));
    EXPECT_GE(search.outcome.nodes, 1000);
    EXPECT_THAT(search.warnings, Contains(HasSubstr("highs took over")));
  }
}

TEST(Search, TheFirstToFinishARaceStopsTheOther) {
  const Engine idle = fake_engine([](const Task& task) {
    while (!task.limits.deadline.expired()) usleep(1000);
    return Outcome{.stop = Stop::limit};
  });
  const Model model = knapsack(0, 12);
  const Engine* pairs[][2] = {
      {&idle, &scip_engine()}, {&highs_engine(), &idle}, {&scip_engine(), &highs_engine()}};
  for (const auto& [first, second] : pairs) {
    Incumbents incumbents(model);
    const Search search = race({.model = model, .incumbents = incumbents}, lane_of(*first), lane_of(*second));
    EXPECT_EQ(search.outcome.stop, Stop::finished);
    EXPECT_NE(search.engine, &idle);
    EXPECT_EQ(incumbents.objective(), optimum_by_enumeration(model));
  }
}

TEST(Search, AnEngineThatRunsOutOfMemoryLeavesItsSolutions) {
  const Engine greedy = fake_engine([](const Task& task) -> Outcome {
    task.incumbents.offer(std::vector{1.0});
    throw std::bad_alloc();
  });
  Model model;
  model.add_column(-1, 0, 3, ColumnType::integer);
  Incumbents incumbents(model);
  EXPECT_EQ(run_on(greedy, {.model = model, .incumbents = incumbents}).outcome.stop, Stop::memory);
  EXPECT_EQ(incumbents.objective(), -1);
}

}  // namespace
}  // namespace dejamip
