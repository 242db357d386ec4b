#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "families/classifier.hpp"
#include "families/families.hpp"
#include "families/power_system.hpp"
#include "solve/family.hpp"
#include "solve/solve.hpp"

namespace dejamip {
namespace {

using namespace generators;

Model small(std::string_view name, unsigned seed, unsigned number = 0) {
  return generate(name, std::ranges::find(families(), name, &Family::name)->small_size, seed, number);
}

Result solved(const Model& model, const char* engine = "highs") {
  return solve(model, {.gap = 1e-7, .engine = engine}).result;
}

/// The optimum, by name.
std::map<std::string, double> plan_of(const Model& model) {
  const std::vector<double> x = solved(model).solutions.at(0);
  std::map<std::string, double> values;
  for (int j = 0; j < model.column_count(); ++j) values[model.column_names[j]] = x[j];
  return values;
}

TEST(Applications, BothPeersFindTheSameOptimumOfEachSmallSize) {
  for (const Family& family : families())
    for (unsigned seed = 0; seed < 2; ++seed) {
      const Model model = small(family.name, seed);
      const Result scip = solved(model, "scip");
      ASSERT_EQ(scip.status, Status::optimal) << model.name;
      EXPECT_NEAR(solved(model).objective.value(), *scip.objective, 1e-5 * (1 + std::abs(*scip.objective)))
          << model.name;
    }
}

/// The flow on `line` while `lost` is out, from Kirchhoff's laws by Gauss-Seidel sweeps.
double power_flow(const Grid& grid, const std::vector<double>& injection, int line, int lost) {
  std::vector<double> angle(injection.size());
  for (int sweep = 0; sweep < 400; ++sweep)
    for (int bus = 0; bus < std::ssize(angle); ++bus) {
      double pull = injection[bus], susceptance = 0;
      for (int l = 0; l < std::ssize(grid.lines); ++l)
        if (const auto& [from, to, reactance] = grid.lines[l]; l != lost && (from == bus || to == bus)) {
          pull += angle[from + to - bus] / reactance;
          susceptance += 1 / reactance;
        }
      angle[bus] = pull / susceptance;
    }
  return (angle[grid.lines[line].from] - angle[grid.lines[line].to]) / grid.lines[line].reactance;
}

TEST(UnitCommitment, FlowRowsAgreeWithADirectPowerFlow) {
  const PowerSystem system = PowerSystem::of_size(10, 4);
  const Model model = generate("commitment", std::vector{10, 4, 1}, 1);
  int contingencies = 0;
  for (std::size_t k = 0; k < system.limits.size(); ++k) {
    const FlowLimit& limit = system.limits[k];
    const int g = k % 4, bus = system.units[g].bus;
    std::vector<double> injection = system.grid.load_share;
    for (double& power : injection) power = -power;
    ++injection[bus];
    const double flow = limit.sign * power_flow(system.grid, injection, limit.line, limit.lost);
    EXPECT_NEAR(system.shift_factors(limit)[bus], flow, 1e-5);

    const std::string name = fmt::format("{}flow_{}{}_1", limit.sign > 0 ? "" : "counter", limit.line + 1,
                                         limit.lost < 0 ? "" : fmt::format("_without_{}", limit.lost + 1));
    double coefficient = 0;
    if (const auto row = std::ranges::find(model.row_names, name); row != model.row_names.end())
      for (const auto& [j, value] : model.rows[row - model.row_names.begin()])
        if (model.column_names[j] == fmt::format("output_{}_1", g + 1)) coefficient = value;
    EXPECT_NEAR(coefficient, std::abs(flow) < 0.02 ? 0 : flow, 1e-4) << name;
    contingencies += limit.lost >= 0 && coefficient != 0;
  }
  EXPECT_GT(contingencies, 10);
}

TEST(UnitCommitment, OnlyTheSidesVaryAndPlansKeepTheUnitsRules) {
  const std::vector size{8, 5, 24};
  const Model model = generate("commitment", size, 1), other = generate("commitment", size, 2);
  EXPECT_TRUE(model.rows == other.rows && model.cost == other.cost);
  EXPECT_NE(model.row_upper, other.row_upper);
  const auto plan = plan_of(model);
  const std::vector<Unit> units = PowerSystem::of_size(8, 5).units;
  int switches = 0;
  for (int g = 1; g <= 5; ++g) {
    const Unit& unit = units[g - 1];
    const auto output = [&](int t) { return plan.at(fmt::format("output_{}_{}", g, t)); };
    for (int t = 2, last_switch = -99; t <= 24; ++t) {
      const bool on = output(t) > 1e-4, was_on = output(t - 1) > 1e-4;
      EXPECT_TRUE(!on || (output(t) > unit.least - 1e-4 && output(t) < unit.most + 1e-4));
      EXPECT_LE(std::abs(output(t) - output(t - 1)), (on == was_on ? unit.ramp : unit.least) + 1e-4);
      if (on == was_on) continue;
      EXPECT_GE(t - std::exchange(last_switch, t), was_on ? unit.least_up : unit.least_down);
      ++switches;
    }
  }
  EXPECT_GT(switches, 0);
}

TEST(Rostering, PlansKeepTheRules) {
  std::map<std::string, std::string> rosters;  // A letter for each day.
  const std::map<std::string, double> plan = plan_of(generate("rostering", std::vector{4, 10, 7}, 0));
  for (const auto& [name, value] : plan) {
    if (!name.starts_with("work[")) continue;
    std::string& roster = rosters[name.substr(0, name.find(','))];
    const char shift = name[name.rfind(',') + 1];
    if (shift == 'e') roster += '-';
    if (value < 0.5) continue;
    EXPECT_EQ(std::exchange(roster.back(), shift), '-') << "two shifts in " << name;
  }
  EXPECT_TRUE(plan.contains("agency[2026-01-14,night]"));
  ASSERT_EQ(rosters.size(), 4);
  for (auto [nurse, roster] : rosters) {
    EXPECT_NE(roster, std::string(10, '-'));
    for (const char* pair : {"le", "ne", "nl"}) EXPECT_EQ(roster.find(pair), std::string::npos) << roster;
    std::ranges::replace_if(roster, [](char shift) { return shift != '-'; }, 'w');
    EXPECT_EQ(roster.find("wwwwww"), std::string::npos);
  }
}

TEST(Rostering, SuccessivePlansAgreeOnTheDaysThatTheyShare) {
  const Model first = generate("rostering", {}, 1, 1), second = generate("rostering", {}, 1, 2);
  int shared = 0;
  for (int j = 0; j < first.column_count(); ++j) {
    const auto found = std::ranges::find(second.column_names, first.column_names[j]);
    if (found == second.column_names.end() || !found->starts_with("work")) continue;
    ++shared;
    EXPECT_EQ(second.cost[found - second.column_names.begin()], first.cost[j]);
  }
  EXPECT_NEAR(shared, 24 * 7 * 3, 2 * 7 * 3);
}

TEST(ItemPlacement, TheOptimumIsThatOfTryingEveryPlacement) {
  const Model model = generate("placement", std::vector{6, 3, 1}, 4);
  const auto supply = model.rows[6];
  double total = 0, best = infinity;
  for (const Entry& item : supply) total += item.value;
  for (int code = 0; code < 729; ++code) {
    std::vector<double> load(3);
    for (int item = 0, rest = code; item < 6; ++item, rest /= 3) load[rest % 3] += supply[item].value;
    if (std::ranges::max(load) > model.row_upper[6]) continue;
    for (double& deficit : load) deficit = std::max(0.0, 1 - 3 * deficit / total);
    best = std::min(best, load[0] + load[1] + load[2] + 300 * std::ranges::max(load));
  }
  EXPECT_NEAR(solved(model).objective.value(), best, 2e-3);
}

TEST(Verification, TheOptimumIsAForwardPassThatNoSampledInputBeats) {
  const Classifier network(8, 6, 2);
  Random random(1);
  for (unsigned seed = 0; seed < 5; ++seed) {
    const Model model = small("verification", seed);
    const auto margin = [&](const std::vector<double>& input) {
      const std::vector<double> scores = network.activations(input).back();
      return std::inner_product(scores.begin(), scores.end(), model.cost.end() - Classifier::classes, 0.0);
    };
    const Result result = solved(model);
    const std::vector<double>& x = result.solutions.at(0);
    EXPECT_NEAR(margin({x.begin(), x.begin() + 8}), *result.objective, 1e-5);
    for (int k = 0; k < 100; ++k) {
      std::vector<double> corner(8);
      for (int j = 0; j < 8; ++j) corner[j] = (random.index(2) == 0 ? model.lower : model.upper)[j];
      EXPECT_LE(margin(corner), *result.objective + 1e-5);
    }
  }
}

TEST(Verification, TheNetworkHasLearnedItsPatterns) {
  const Classifier network(64, 44, 3);
  Random random(1);
  int right = 0;
  for (int k = 0; k < 100; ++k) {
    const std::vector<double> scores = network.activations(network.draw_input(k % 10, random)).back();
    right += std::ranges::max_element(scores) - scores.begin() == k % 10;
  }
  EXPECT_GE(right, 90);
}

Part family_of(std::string_view name, std::span<const int> size, int count) {
  std::vector<Summary> summaries(count);
  for (int k = 0; k < count; ++k) summaries[k] = summarize(generate(name, size, 1, k));
  return describe_family(summaries);
}

TEST(Drift, FreshInstancesOfAFamilyAlmostNeverWarn) {
  int warnings = 0;
  for (const Family& family : families()) {
    const Part seen = family_of(family.name, family.small_size, 8);
    for (int k = 0; k < 30; ++k) warnings += family_drift(seen, small(family.name, 2, k)).has_value();
  }
  EXPECT_LE(warnings, 3);
}

TEST(Drift, HigherLoadsWarnUntilTrainingHasSeenThem) {
  const std::vector size{14, 6, 24};
  const Part seen = family_of("commitment", size, 10);
  Model model = generate("commitment", size, 2);
  EXPECT_EQ(family_drift(seen, model), std::nullopt);
  for (int i = 0; i < model.row_count(); ++i)
    if (model.row_names[i].starts_with("balance")) model.row_upper[i] = model.row_lower[i] *= 1.4;
  EXPECT_NE(family_drift(seen, model).value().find("right-hand side of an equation"), std::string::npos);
  EXPECT_EQ(family_mismatch(seen, model), std::nullopt);

  const Part merged = merge_families(seen, describe_family(std::vector{summarize(model)}));
  EXPECT_EQ(family_drift(merged, model), std::nullopt);
  EXPECT_EQ(family_drift(merged, generate("commitment", size, 1)), std::nullopt);
}

TEST(Drift, HalfTheStaffGoneWarnsInASolveButNotUnderAnOldPolicy) {
  Policy policy{.family = family_of("rostering", std::vector{6, 7, 7}, 8)};
  const Model halved = generate("rostering", std::vector{3, 7, 7}, 2);
  EXPECT_NE(solve(halved, {}, policy).result.warnings.at(0).find("drifted"), std::string::npos);
  policy.family.tensors.erase("instances");
  EXPECT_EQ(family_drift(policy.family, halved), std::nullopt);
}

}  // namespace
}  // namespace dejamip
