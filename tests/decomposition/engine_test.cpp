#include <gtest/gtest.h>

#include <numbers>

#include "block_models.hpp"
#include "engines/decomposition/pricing/selection.hpp"
#include "engines/linear_program.hpp"
#include "families/families.hpp"
#include "hooks/blocks.hpp"
#include "model/check.hpp"
#include "solve/repair.hpp"
#include "solve/solve.hpp"
#include "support/oracle.hpp"

namespace dejamip {
namespace {

using testing::BlockModel;
using testing::BlockModelMaker;
using Counts = std::map<std::string, std::int64_t>;

/// DEJAMIP_RANDOM_MODELS is 250 by default.
unsigned seeds(unsigned count) {
  const char* asked = std::getenv("DEJAMIP_RANDOM_MODELS");
  return asked == nullptr ? count : count * std::stoi(asked) / 250;
}

struct Verdict {
  Outcome outcome;
  double objective;
};

/// The engine alone, with nothing to fall back on.
Verdict branch_and_price(const BlockModel& instance, const Settings& settings, int threads = 1,
                         std::int64_t nodes = unlimited) {
  Incumbents found(instance.model, 1, repair_by_completing(instance.model, {}));
  const Outcome outcome =
      decomposition_engine().run({.model = instance.model,
                                  .incumbents = found,
                                  .limits = {.gap = {.relative = 0}, .nodes = nodes, .work = 20},
                                  .settings = settings,
                                  .hooks = {.blocks = std::make_shared<BlockAdvice>(instance.decomposition)},
                                  .threads = threads});
  return {outcome, found.objective()};
}

/// Heuristics would close most of these models at the root.
Settings settings_for(unsigned seed) {
  Settings settings;
  if (seed % 4 > 0) settings = {{"diving", "off"}, {"restricted-master", "off"}};
  if (seed % 3 == 0) settings["merged-branching"] = "general";
  if (seed % 7 == 0) settings["smoothing"] = "off";
  if (seed % 11 == 0) settings["merging"] = "off";
  if (seed % 13 == 0) settings["pricing"] = "native";
  return settings;
}

void expect_optimum(const BlockModel& instance, const Settings& settings, double optimum, Counts& counts) {
  const auto [outcome, objective] = branch_and_price(instance, settings);
  ASSERT_EQ(outcome.stop, Stop::finished);
  if (optimum == infinity) {
    EXPECT_EQ(objective, infinity);
  } else {
    EXPECT_NEAR(objective, optimum, 1e-5);
  }
  ++counts[optimum == infinity ? "infeasible" : "feasible"];
  for (const auto& [event, count] : outcome.counts) counts[event] += count;
}

double by_scip(const Model& model) {
  const Result result = solve(model, {.gap = 0, .engine = "scip"}).result;
  return result.status == Status::unbounded ? -infinity : result.objective.value_or(infinity);
}

void expect_all_ran(Counts& counts, std::initializer_list<const char*> events) {
  for (const char* event : events)
    EXPECT_GT(counts[event], 0) << event << " never happened, so it was not tested";
}

TEST(BranchAndPrice, AgreesWithEnumeration) {
  Counts counts;
  for (unsigned seed = 0; seed < seeds(300); ++seed) {
    SCOPED_TRACE(seed);
    const BlockModel instance = BlockModelMaker(seed, 2, 5).result();
    expect_optimum(instance, settings_for(seed),
                   testing::optimum_by_enumeration(instance.model).value_or(infinity), counts);
  }
  expect_all_ran(counts, {"feasible", "infeasible", "merged blocks", "Farkas proofs", "bound branchings",
                          "knapsack pricing", "stable set pricing", "native pricing"});
}

TEST(BranchAndPrice, AgreesWithScipUnderEveryBranchingRule) {
  Counts counts;
  for (unsigned seed = 0; seed < seeds(200); ++seed) {
    SCOPED_TRACE(seed);
    const BlockModel instance = BlockModelMaker(seed, 4 + seed % 2, 8 + seed % 3, seed % 5 == 0).result();
    expect_optimum(instance, settings_for(seed), by_scip(instance.model), counts);
  }
  expect_all_ran(counts, {"bound branchings", "total branchings", "pair branchings", "count branchings",
                          "fixings", "misprices", "columns from the pool", "dives", "restricted masters"});
}

TEST(BranchAndPrice, AnyAssignmentOfRowsKeepsTheOptimum) {
  Counts counts;
  for (unsigned seed = 0; seed < seeds(150); ++seed) {
    SCOPED_TRACE(seed);
    const Model model = testing::random_model(seed, {.columns = 8, .badly_scaled = seed % 3 == 0});
    expect_optimum({model, testing::random_decomposition(model, seed)}, settings_for(seed),
                   testing::optimum_by_enumeration(model).value_or(infinity), counts);
  }
  expect_all_ran(counts, {"feasible", "bound branchings"});
}

TEST(BranchAndPrice, UnboundedBlocksGiveRays) {
  Counts counts;
  for (unsigned seed = 0; seed < seeds(100); ++seed) {
    SCOPED_TRACE(seed);
    const Model model =
        testing::random_model(seed, {.columns = 8, .continuous_share = 0.5, .free_columns = true});
    const BlockModel instance{model, testing::random_decomposition(model, seed)};
    if (const double optimum = by_scip(model); optimum > -infinity) {
      expect_optimum(instance, settings_for(seed), optimum, counts);
      continue;
    }
    ++counts["unbounded"];
    EXPECT_EQ(solve(model, {.decomposition = instance.decomposition}).result.status, Status::unbounded);
  }
  expect_all_ran(counts, {"feasible", "unbounded", "rays"});
}

TEST(BranchAndPrice, AHugePenaltyInABlockDoesNotHideItsOtherCosts) {
  Counts counts;
  for (unsigned seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    BlockModel instance = BlockModelMaker(seed, 2, 5).result();
    const std::optional<double> optimum = testing::optimum_by_enumeration(instance.model);
    if (!optimum) continue;
    const std::vector<Entry> row{{1, 1}, {instance.model.add_column(1e10, 0, 1, ColumnType::integer), -1}};
    instance.model.add_row(-infinity, row, instance.model.upper[1]);
    instance.decomposition.block_of_row.push_back(0);
    expect_optimum(instance, {{"pricing", "native"}}, *optimum, counts);
  }
  expect_all_ran(counts, {"native pricing"});
}

TEST(BranchAndPrice, ScipAndHighsCanPrice) {
  Counts counts;
  for (unsigned seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    const BlockModel instance = BlockModelMaker(seed, 2, 4).result();
    expect_optimum(instance, {{"pricing", seed % 2 == 0 ? "scip" : "highs"}},
                   testing::optimum_by_enumeration(instance.model).value_or(infinity), counts);
  }
  expect_all_ran(counts, {"scip pricing", "highs pricing"});
}

/// The LP over every point of every block, by HiGHS. Blocks are runs of `width` columns.
std::optional<double> bound_of_all_columns(const BlockModel& instance, int width) {
  const auto& [model, decomposition] = instance;
  Model master;
  std::vector<std::vector<Entry>> rows(model.row_count() + decomposition.blocks);
  const auto add_column = [&](const std::vector<double>& x, double upper) {
    const int column = master.add_column(model.objective(x), 0, upper, ColumnType::continuous);
    for (int i = 0; i < model.row_count(); ++i)
      if (decomposition.block_of_row[i] < 0 && dot(model.rows[i], x) != 0)
        rows[i].push_back({column, dot(model.rows[i], x)});
    return column;
  };
  for (int k = 0; k < decomposition.blocks; ++k) {
    Model block{.cost = model.cost, .lower = model.lower, .upper = model.upper, .type = model.type};
    for (int j = 0; j < model.column_count(); ++j)
      if (j / width != k) block.lower[j] = block.upper[j] = 0;
    for (int i = 0; i < model.row_count(); ++i)
      if (decomposition.block_of_row[i] == k)
        block.add_row(model.row_lower[i], model.rows[i], model.row_upper[i]);
    testing::for_each_feasible_point(block, [&](std::span<const double> x) {
      rows[model.row_count() + k].push_back({add_column({x.begin(), x.end()}, infinity), 1});
    });
    master.add_row(1, rows[model.row_count() + k], 1);
  }
  for (int j = width * decomposition.blocks; j < model.column_count(); ++j) {
    std::vector<double> x(model.column_count());
    x[j] = 1;
    add_column(x, model.upper[j]);
  }
  for (int i = 0; i < model.row_count(); ++i)
    if (decomposition.block_of_row[i] < 0) master.add_row(model.row_lower[i], rows[i], model.row_upper[i]);
  const Relaxation relaxation = LinearProgram(master).solve({});
  return relaxation.known() ? std::optional(master.objective(relaxation.x)) : std::nullopt;
}

TEST(BranchAndPrice, TheRootBoundIsThatOfAllColumnsAndBeatsTheLp) {
  int tighter = 0;
  for (unsigned seed = 0; seed < seeds(60); ++seed) {
    SCOPED_TRACE(seed);
    BlockModel instance = BlockModelMaker(seed, 4, 8).result();
    for (double& cost : instance.model.cost) cost *= std::numbers::sqrt2;  // So that no bound is rounded up.
    const std::optional<double> expected = bound_of_all_columns(instance, 8);
    const auto [outcome, objective] =
        branch_and_price(instance, {{"diving", "off"}, {"restricted-master", "off"}}, 1, 1);
    if (!expected) {
      EXPECT_EQ(outcome.bound, infinity);
      continue;
    }
    // Propagation may lift it, and generation ends once it is near, as a share of the gap.
    EXPECT_GE(outcome.bound, *expected - 1e-5 - (objective < infinity ? 0.03 * (objective - *expected) : 0));
    tighter += std::abs(outcome.bound - *expected) < 1e-5 &&
               *expected > instance.model.objective(LinearProgram(instance.model).solve({}).x) + 0.01;
  }
  EXPECT_GT(tighter, 20);
}

TEST(BranchAndPrice, ThreadsShareTheBlocksAndChangeNothing) {
  const Model model = generate("lotsizing", std::vector{8, 12}, 1);
  BlockModel instance{model, {8}};
  for (int i = 0; i < model.row_count(); ++i)
    instance.decomposition.block_of_row.push_back(i < 8 * 24 ? i / 24 : -1);
  const Verdict one = branch_and_price(instance, {}, 1, 5), two = branch_and_price(instance, {}, 2, 5);
  EXPECT_GT(two.outcome.counts.at("parallel pricing"), 0);
  EXPECT_EQ(one.outcome.bound, two.outcome.bound);
  EXPECT_EQ(one.objective, two.objective);
}

TEST(BranchAndPrice, SolvesEveryFamilyWithBlocksInTheUsersVariables) {
  for (const Family& family : families()) {
    if (std::ranges::count(
            std::array{"binpacking", "cutting", "assignment", "pmedian", "colouring", "lotsizing", "routing"},
            family.name) == 0)
      continue;
    for (unsigned seed = 0; seed < seeds(3); ++seed) {
      const Model model = testing::shuffled(generate(family.name, family.small_size, seed), seed).model;
      const Result result = solve(model, {.gap = 0, .engine = "decomposition"}).result;
      ASSERT_EQ(result.status, Status::optimal) << family.name;
      EXPECT_EQ(result.engine, "decomposition") << family.name;
      EXPECT_NEAR(*result.objective, by_scip(model), 1e-4) << family.name;
      EXPECT_TRUE(worst_violation(model, result.solutions[0]).acceptable());
    }
  }
}

TEST(BranchAndPrice, ALimitLeavesAValidBound) {
  const Model model = generate("assignment", std::vector{4, 20}, 3);
  const double optimum = *solve(model, {.gap = 0, .engine = "native"}).result.objective;
  int cut_short = 0;
  for (const double work : {1e-5, 1e-4, 3e-4, 1e-3, 3e-3}) {
    Incumbents found(model);
    const Outcome outcome =
        decomposition_engine().run({.model = model, .incumbents = found, .limits = {.work = work}});
    cut_short += outcome.stop == Stop::limit;
    EXPECT_LE(outcome.bound, optimum);
  }
  EXPECT_GE(cut_short, 3);
}

double most_profit(const branch_price::Items& items, int held = -1) {
  double best = -infinity;
  for (unsigned set = 0; set < 1U << items.size(); ++set) {
    std::vector<double> room = items.room;
    double profit = held < 0 || (set >> held & 1) != 0 ? 0 : -infinity;
    for (int item = 0; item < items.size(); ++item) {
      if ((set >> item & 1) == 0) continue;
      profit += items.profit[item];
      for (std::size_t r = 0; r < room.size(); ++r) {
        room[r] -= items.weight(item, r);
        if (room[r] < 0) profit = -infinity;
      }
      for (const int other : items.conflicts[item])
        if ((set >> other & 1) != 0) profit = -infinity;
    }
    best = std::max(best, profit);
  }
  return best;
}

TEST(Pricing, KnapsacksAndStableSetsAgreeWithEnumerationAndBoundWhenCutShort) {
  int cut_short = 0;
  for (unsigned seed = 0; seed < seeds(90); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const double unit = std::array{1.0, 0.137, 12345.0}[seed / 3 % 3];
    branch_price::Items items{.room = std::vector(seed % 3, 40.5 * unit),
                              .conflicts = std::vector<std::vector<int>>(10)};
    for (int item = 0; item < 10; ++item) {
      items.profit.push_back(random() % 100 / 7.0 - 2);
      for (std::size_t r = 0; r < items.room.size(); ++r) items.weights.push_back(random() % 30 * unit);
      for (int other = 0; other < item; ++other)
        if (random() % 10 < seed % 5) {
          items.conflicts[item].push_back(other);
          items.conflicts[other].push_back(item);
        }
    }
    std::vector<double> most_with;
    const auto select = [&, never = Deadline()](std::int64_t count) {
      const branch_price::NodeBudget nodes(count, never);
      return items.room.empty() ? best_stable_set(items, nodes) : best_knapsack(items, nodes, &most_with);
    };
    const double expected = most_profit(items);
    const branch_price::Selection brief = select(1), full = select(1'000'000);
    EXPECT_NEAR(full.profit, expected, 1e-9);
    EXPECT_EQ(full.bound, full.profit);
    EXPECT_GE(brief.bound, expected - 1e-9);
    cut_short += brief.bound > brief.profit;
    if (const int item = seed % 10; !most_with.empty()) {
      EXPECT_GE(most_with[item], most_profit(items, item) - 1e-9);
    }
  }
  EXPECT_GT(cut_short, 10);
}

}  // namespace
}  // namespace dejamip
