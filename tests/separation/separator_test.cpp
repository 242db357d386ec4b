#include "engines/native/cuts/separator.hpp"

#include <gtest/gtest.h>
#include <interfaces/highs_c_api.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "support/oracle.hpp"

namespace dejamip::native {
namespace {

constexpr ColumnType integer = ColumnType::integer, continuous = ColumnType::continuous;
constexpr CutOptions nothing{false, false, false, false, false, false};

void add_row(Model& model, double lower, const std::vector<Entry>& entries, double upper) {
  model.add_row(lower, entries, upper);
}

Model binaries(int count) {
  Model model;
  for (int j = 0; j < count; ++j) model.add_column(-1, 0, 1, integer);
  return model;
}

CutOptions only(bool CutOptions::* family) {
  CutOptions options = nothing;
  options.*family = true;
  return options;
}

/// The linear relaxation of a model, in HiGHS.
class Lp {
 public:
  explicit Lp(const Model& model) : model_(model) {
    Highs_setBoolOptionValue(highs(), "output_flag", 0);
    Highs_setStringOptionValue(highs(), "presolve", "off");
    Highs_setIntOptionValue(highs(), "threads", 1);
    Highs_addVars(highs(), model.column_count(), model.lower.data(), model.upper.data());
    for (int i = 0; i < model.row_count(); ++i) load_row(i);
  }

  [[nodiscard]] const Model& model() const { return model_; }
  void add(const Cut& cut) { load_row(model_.add_row(-infinity, cut.entries, cut.upper)); }
  void fix(int column, double value) { Highs_changeColBounds(highs(), column, value, value); }

  /// Infinity if it is infeasible, and minus infinity if it is unbounded.
  double minimise(const std::vector<double>& cost) {
    Highs_changeColsCostByRange(highs(), 0, model_.column_count() - 1, cost.data());
    Highs_run(highs());
    const int status = Highs_getModelStatus(highs());
    if (status == kHighsModelStatusOptimal) return Highs_getObjectiveValue(highs());
    return status == kHighsModelStatusUnbounded ? -infinity : infinity;
  }
  std::vector<double> x() {
    std::vector<double> x(model_.column_count());
    Highs_getSolution(highs(), x.data(), nullptr, nullptr, nullptr);
    return x;
  }
  SparseMatrix basis_inverse() {
    SparseMatrix inverse;
    std::vector<double> row(model_.row_count());
    for (int i = 0; i < model_.row_count() && model_.rows.nonzeros() > 0; ++i) {
      Highs_getBasisInverseRow(highs(), i, row.data(), nullptr, nullptr);
      std::vector<Entry> entries;
      for (int k = 0; k < row.size(); ++k)
        if (row[k] != 0) entries.push_back({k, row[k]});
      inverse.append(entries);
    }
    return inverse;
  }

 private:
  void* highs() { return highs_.get(); }
  void load_row(int i) {
    std::vector<int> indices;
    std::vector<double> values;
    for (const auto& [index, value] : model_.rows[i]) {
      indices.push_back(index);
      values.push_back(value);
    }
    Highs_addRow(highs(), model_.row_lower[i], model_.row_upper[i], static_cast<int>(indices.size()),
                 indices.data(), values.data());
  }

  Model model_;
  std::unique_ptr<void, decltype(&Highs_destroy)> highs_{Highs_create(), Highs_destroy};
};

struct Root {
  std::vector<Cut> cuts;
  double bound = 0;
};

/// Runs rounds of cuts. With `garbage`, the multipliers are random and the point is moved off the vertex.
Root cut_root(const Model& model, const CutOptions& options, int rounds, std::mt19937* garbage = nullptr) {
  Lp lp(model);
  Separator separator(model, options);
  Root root;
  for (int round = 0; std::isfinite(root.bound = lp.minimise(model.cost)) && round < rounds; ++round) {
    std::vector<double> x = lp.x();
    SparseMatrix multipliers = garbage ? SparseMatrix() : lp.basis_inverse();
    if (garbage) {
      auto& random = *garbage;
      for (double& value : x)
        value += random() % 4 == 0 ? std::uniform_real_distribution(-0.7, 0.7)(random) : 0;
      for (int k = 0; k < 20; ++k) {
        std::vector<Entry> entries;
        for (int i = 0; i < lp.model().row_count(); ++i)
          if (random() % 3 == 0)
            entries.push_back({i, std::normal_distribution()(random) *
                                      (random() % 5 == 0 ? std::pow(10.0, 6.0 - random() % 20) : 1)});
        multipliers.append(entries);
      }
    }
    const std::vector<Cut> cuts = separator.separate({lp.model(), x, multipliers});
    EXPECT_LE(cuts.size(), options.per_round);
    for (const Cut& cut : cuts) {
      EXPECT_GT(dot(cut.entries, x), cut.upper);
      const auto [least, most] =
          std::ranges::minmax(cut.entries, {}, [](Entry e) { return std::abs(e.value); });
      EXPECT_LE(std::abs(most.value), 1.001e6 * std::abs(least.value));
      lp.add(cut);
      root.cuts.push_back(cut);
    }
  }
  return root;
}

/// Enumerates the integer columns and, by an LP, maximises each cut over the continuous ones.
void expect_valid(const Model& model, const std::vector<Cut>& cuts) {
  if (cuts.empty()) return;
  if (model.integer_count() == model.column_count()) {
    testing::for_each_feasible_point(model, [&](std::span<const double> x) {
      for (const Cut& cut : cuts) ASSERT_LE(dot(cut.entries, x), cut.upper + 1e-8);
    });
    return;
  }
  Model box = model;
  box.rows = {};
  for (int j = 0; j < box.column_count(); ++j)
    if (!box.is_integer(j)) box.lower[j] = box.upper[j] = 0;
  Lp lp(model);
  testing::for_each_feasible_point(box, [&](std::span<const double> x) {
    for (int j = 0; j < x.size(); ++j)
      if (model.is_integer(j)) lp.fix(j, x[j]);
    for (const Cut& cut : cuts) {
      std::vector<double> cost(x.size());
      for (const auto& [j, value] : cut.entries) cost[j] = -value;
      const double most = -lp.minimise(cost);
      if (most == -infinity) return;
      ASSERT_LE(most, cut.upper + 1e-6);
    }
  });
}

/// Each commodity goes from one node to another, over arcs that share a capacity and have a fixed charge.
Model network_design(unsigned seed, int nodes, int arcs, int commodities) {
  std::mt19937 random(seed);
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  Model model;
  std::vector<std::vector<Entry>> balances(nodes * commodities);
  for (int a = 0; a < arcs; ++a) {
    const int tail = a % nodes, head = (tail + (a < nodes ? 1 : up_to(nodes - 1))) % nodes;
    const double capacity = a < nodes ? 9.0 * commodities + up_to(20) : 2.0 + up_to(12);
    std::vector<Entry> shared{{model.add_column(20 + up_to(60), 0, 1, integer), -capacity}};
    for (int k = 0; k < commodities; ++k) {
      const int flow = model.add_column(up_to(3), 0, infinity, continuous);
      shared.push_back({flow, 1});
      balances[k * nodes + tail].push_back({flow, -1});
      balances[k * nodes + head].push_back({flow, 1});
    }
    add_row(model, -infinity, shared, 0);
  }
  for (int k = 0; k < commodities; ++k) {
    const int source = up_to(nodes) - 1, sink = (source + up_to(nodes - 1)) % nodes, demand = up_to(9);
    for (int v = 0; v < nodes; ++v) {
      const double net = demand * ((v == sink) - (v == source));
      add_row(model, net, balances[k * nodes + v], net);
    }
  }
  return model;
}

/// Expects the family to find, at `x`, a valid cut that is a multiple of left.x <= upper.
void expect_cut(const Model& model, bool CutOptions::* family, const std::vector<double>& x,
                const std::vector<double>& left, double upper, const SparseMatrix& multipliers = {}) {
  EXPECT_TRUE(Separator(model, nothing).separate({model, x, multipliers}).empty());
  const std::vector<Cut> cuts = Separator(model, only(family)).separate({model, x, multipliers});
  expect_valid(model, cuts);
  EXPECT_TRUE(std::ranges::any_of(cuts, [&](const Cut& cut) {
    const double scale = left[cut.entries[0].index] / cut.entries[0].value;
    std::vector<double> difference = left;
    for (const auto& [j, value] : cut.entries) difference[j] -= scale * value;
    difference.push_back(upper - scale * cut.upper);
    return scale > 0 && std::ranges::all_of(difference, [](double d) { return std::abs(d) < 1e-6; });
  }));
}

TEST(Separator, GomoryRoundsATableauRow) {
  Model model;
  for (int j = 0; j < 2; ++j) model.add_column(0, 0, 5, integer);
  add_row(model, -infinity, {{0, 3}, {1, 2}}, 6);
  add_row(model, -infinity, {{0, -3}, {1, 2}}, 0);
  SparseMatrix multipliers;
  multipliers.append(std::vector<Entry>{{0, 0.25}, {1, 0.25}});
  expect_cut(model, &CutOptions::gomory, {1, 1.5}, {0, 1}, 1, multipliers);
}

TEST(Separator, RoundsAMixedRow) {
  Model model;
  model.add_column(0, 0, 9, integer);
  model.add_column(0, 0, infinity, continuous);
  add_row(model, -infinity, {{0, 4}, {1, -1}}, 10);
  expect_cut(model, &CutOptions::mir, {2.5, 0}, {2, -1}, 4);
}

TEST(Separator, LiftsAKnapsackCover) {
  Model model = binaries(7);
  add_row(model, -infinity, {{0, 11}, {1, 6}, {2, 6}, {3, 5}, {4, 5}, {5, 4}, {6, 1}}, 19);
  expect_cut(model, &CutOptions::knapsack_cover, {0, 0, 0.95, 0.95, 0.95, 0.95, 0}, {2, 1, 1, 1, 1, 1, 0}, 3);
}

TEST(Separator, FindsAFlowCover) {
  Model model = binaries(2);
  for (int j = 0; j < 2; ++j)
    add_row(model, -infinity, {{j, -7}, {model.add_column(0, 0, 7, continuous), 1}}, 0);
  add_row(model, -infinity, {{2, 1}, {3, 1}}, 10);
  expect_cut(model, &CutOptions::flow_cover, {1, 3.0 / 7, 7, 3}, {-3, -3, 1, 1}, 4);
}

TEST(Separator, JoinsPackingAndKnapsackConflictsInAMaximalClique) {
  Model model = binaries(4);
  add_row(model, -infinity, {{0, 5}, {1, 6}, {3, 7}}, 10);
  for (const int j : {0, 1, 3}) add_row(model, -infinity, {{j, 1}, {2, 1}}, 1);
  expect_cut(model, &CutOptions::clique, {0.5, 0.5, 0.5, 0}, {1, 1, 1, 1}, 1);
}

TEST(Separator, DisaggregatesASharedCapacity) {
  Model model = binaries(1);
  for (const double upper : {3, 8}) model.add_column(0, 0, upper, continuous);
  add_row(model, -infinity, {{0, -10}, {1, 1}, {2, 1}}, 0);
  expect_cut(model, &CutOptions::clique, {0.3, 3, 0}, {-3, 1, 0}, 0);
}

TEST(Separator, FindsAnOddCycle) {
  Model model = binaries(7);
  for (int j = 0; j < 7; ++j) add_row(model, -infinity, {{j, 1}, {(j + 1) % 7, 1}}, 1);
  expect_cut(model, &CutOptions::zero_half, std::vector(7, 0.5), std::vector(7, 1.0), 3);
}

TEST(Separator, OpensAWayIntoALargeSetOfNodes) {
  // Columns 2 and 3 enter a chain of nodes at its two ends. Its last node has a demand and a leak.
  Model model = binaries(2);
  for (int j = 0; j < 2; ++j)
    add_row(model, -infinity, {{j, -100}, {model.add_column(0, 0, infinity, continuous), 1}}, 0);
  int inflow = 2;
  for (int node = 0; node < 10; ++node) {
    const int outflow = model.add_column(0, 0, infinity, continuous);
    add_row(model, 0, {{std::exchange(inflow, outflow), 1}, {outflow, -1}}, 0);
  }
  add_row(model, 5, {{3, 1}, {inflow, 1}, {model.add_column(0, 0, infinity, continuous), -1}}, 5);
  std::vector<double> x(model.column_count(), 2.5), left(x.size());
  x[0] = x[1] = 0.025;
  x.back() = 0;
  left[0] = left[1] = -1;
  expect_cut(model, &CutOptions::flow_cover, x, left, -1);
}

TEST(Separator, ReachesTheOptimumOfLotSizingWithoutTheTableau) {
  const std::vector<double> demands{6, 7, 4, 6, 3, 8};
  Model model;
  for (int t = 0; t < demands.size(); ++t) {
    const int setup = model.add_column(15, 0, 1, integer),
              made = model.add_column(0, 0, infinity, continuous);
    const int stock = model.add_column(1, 0, infinity, continuous);
    add_row(model, -infinity, {{setup, -34}, {made, 1}}, 0);
    std::vector<Entry> balance{{made, 1}, {stock, -1}};
    if (t > 0) balance.push_back({stock - 3, 1});
    add_row(model, demands[t], balance, demands[t]);
  }
  std::vector<double> cheapest(demands.size() + 1,
                               infinity);  // Of the first periods, by dynamic programming.
  cheapest[0] = 0;
  for (int first = 0; first < demands.size(); ++first) {
    double cost = cheapest[first] + 15;
    for (int t = first; t < demands.size(); ++t) {
      cost += (t - first) * demands[t];
      cheapest[t + 1] = std::min(cheapest[t + 1], cost);
    }
  }
  CutOptions options;
  options.gomory = false;
  EXPECT_LT(cut_root(model, options, 0).bound, 0.6 * cheapest.back());
  EXPECT_NEAR(cut_root(model, options, 20).bound, cheapest.back(), 1e-4);
}

TEST(Separator, RepeatsExactlyAndKeepsToItsLimit) {
  const Model model = network_design(1, 8, 24, 4);
  const Root first = cut_root(model, {.per_round = 5}, 6), second = cut_root(model, {.per_round = 5}, 6);
  ASSERT_GT(first.cuts.size(), 10);
  EXPECT_TRUE(std::ranges::equal(first.cuts, second.cuts, [](const Cut& a, const Cut& b) {
    return a.entries == b.entries && a.upper == b.upper;
  }));
}

TEST(Separator, NoFamilyRemovesAnIntegerPoint) {
  for (const auto family : {&CutOptions::gomory, &CutOptions::mir, &CutOptions::knapsack_cover,
                            &CutOptions::clique, &CutOptions::zero_half}) {
    std::size_t count = 0;
    for (unsigned seed = 0; seed < 80; ++seed) {
      SCOPED_TRACE(seed);
      const Model model =
          testing::random_model(seed, {.columns = 9, .rows = 4, .badly_scaled = seed % 4 == 0});
      const Root root = cut_root(model, only(family), 4);
      expect_valid(model, root.cuts);
      count += root.cuts.size();
    }
    EXPECT_GT(count, 20);
  }
}

class AnyMultipliers : public ::testing::TestWithParam<bool> {
 protected:
  void expect_valid_roots(unsigned seeds, auto&& make_model) {
    std::size_t count = 0;
    for (unsigned seed = 0; seed < seeds; ++seed) {
      SCOPED_TRACE(seed);
      std::mt19937 random(seed);
      const Model model = make_model(seed);
      const Root root = cut_root(model, {}, 4, GetParam() ? &random : nullptr);
      expect_valid(model, root.cuts);
      count += root.cuts.size();
    }
    EXPECT_GT(count, seeds / 2);
  }
};

TEST_P(AnyMultipliers, KeepEveryIntegerPoint) {
  expect_valid_roots(150, [](unsigned seed) {
    return testing::random_model(seed, {.rows = 4, .badly_scaled = seed % 2 == 0});
  });
}

TEST_P(AnyMultipliers, KeepEveryMixedPoint) {
  expect_valid_roots(50, [](unsigned seed) {
    return testing::random_model(seed, {.columns = 7,
                                        .rows = 4,
                                        .continuous_share = 0.45,
                                        .free_columns = seed % 2 == 0,
                                        .badly_scaled = seed % 3 == 0});
  });
}

TEST_P(AnyMultipliers, KeepEveryNetworkDesign) {
  expect_valid_roots(
      12, [](unsigned seed) { return network_design(seed, 4, 7, 1 + static_cast<int>(seed % 3)); });
}

INSTANTIATE_TEST_SUITE_P(Separator, AnyMultipliers, ::testing::Bool(),
                         [](const auto& info) { return info.param ? "Garbage" : "Tableau"; });

}  // namespace
}  // namespace dejamip::native
