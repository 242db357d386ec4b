// What both engines show a branching rule, and how they follow it.
#include <gmock/gmock.h>

#include <numeric>
#include <set>

#include "branching/rules.hpp"
#include "engines/linear_program.hpp"
#include "families/families.hpp"
#include "features/branching.hpp"
#include "solve/models.hpp"
#include "support/oracle.hpp"

namespace dejamip {
namespace {

using testing::Scripted;
using testing::search_with;

std::vector<int> every_candidate(BranchNode& node) {
  std::vector<int> all(node.candidates().size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

double optimum_by_highs(const Model& model) {
  const Relaxation relaxation = LinearProgram(model).solve({});
  return relaxation.known() ? model.objective(relaxation.x) : infinity;
}

class EitherEngine : public ::testing::TestWithParam<const char*> {
 protected:
  const Engine& engine = find_engine(GetParam());
};

TEST_P(EitherEngine, ShowsTheLpThatItSolvedAndProbesItsChildrenAsHighsSolvesThem) {
  int nodes = 0, children = 0;
  const Scripted rule([&](BranchNode& node) -> std::vector<Branch> {
    if (++nodes > 12) return {};
    const NodeLp lp = node.lp();
    const double parent = optimum_by_highs(lp.model);
    EXPECT_NEAR(lp.model.objective(lp.relaxation.x), parent, 1e-5);
    std::vector<double> costs = lp.relaxation.reduced_costs;
    for (int i = 0; i < lp.model.row_count(); ++i)
      for (const auto& [j, value] : lp.model.rows[i]) costs[j] += lp.relaxation.duals[i] * value;
    EXPECT_THAT(costs, ::testing::Pointwise(::testing::DoubleNear(1e-5), lp.model.cost));

    const std::vector<BothWays<double>> gains = node.probe(every_candidate(node), 1000);
    for (int k = 0; k < lp.candidates.size(); ++k) {
      const BranchCandidate& candidate = node.candidates()[k];
      const int j = lp.candidates[k];
      EXPECT_EQ(lp.columns[j].number, candidate.column);
      double priced = 0;  // A basic column's cost is that of its rows.
      for (const auto& [i, value] : candidate.entries) priced += value * node.row(i).dual;
      EXPECT_NEAR(priced, lp.model.cost[j], 1e-5);
      for (const bool up : {false, true}) {
        Model child = lp.model;
        (up ? child.lower : child.upper)[j] = std::floor(candidate.value) + up;
        const double gain = optimum_by_highs(child) - parent, room = node.cutoff - node.objective;
        EXPECT_NEAR(std::min({gains.at(k)[up], room, 1e9}), std::min({gain, room, 1e9}), 1e-4);
        children += std::isfinite(gains[k][up]);
      }
    }
    return {{}};
  });
  search_with(engine, testing::knapsack(1, 16, 4), &rule);
  nodes = 8;
  search_with(engine, generate("setcover", std::vector{100, 100}, 1), &rule);
  EXPECT_GT(children, 50);
}

TEST_P(EitherEngine, ProbesLeaveNoTraceInTheSearch) {
  const Model model = testing::knapsack(2, 24, 5);
  const auto path = [&](bool probes) {
    std::vector<double> objectives;
    const Scripted rule([&](BranchNode& node) {
      if (probes) {
        EXPECT_EQ(node.probe(every_candidate(node), 1000).size(), node.candidates().size());
      }
      objectives.push_back(node.objective);
      return std::vector<Branch>{};
    });
    const Outcome outcome =
        search_with(engine, model, &rule, {{"separating", "off"}, {"heuristics", "off"}}).outcome;
    objectives.insert(objectives.end(), {1.0 * outcome.nodes, outcome.work});
    return objectives;
  };
  const std::vector<double> undisturbed = path(false);
  EXPECT_GT(undisturbed.size(), 20);
  EXPECT_THAT(path(true), ::testing::Pointwise(::testing::DoubleNear(1e-6), undisturbed));
}

TEST_P(EitherEngine, GoesToTheChildThatItIsToldAndHandsItItsDoubt) {
  const Model model = testing::knapsack(3, 18);
  for (const bool up : {false, true}) {
    std::vector<double> doubts;
    const Scripted rule([&](BranchNode& node) {
      doubts.push_back(node.doubt);
      return std::vector<Branch>{{0, up, {node.doubt + 1, node.doubt + 2}}};
    });
    const auto [outcome, objective] = search_with(engine, model, &rule);
    EXPECT_EQ(objective, testing::optimum_by_enumeration(model));
    EXPECT_EQ(outcome.counts.at("advised branchings"), doubts.size());
    EXPECT_EQ(doubts.at(1), up ? 2 : 1);
  }
}

TEST_P(EitherEngine, DoubtsReorderTheNodesAndNeverRaiseTheBound) {
  const Model model = testing::knapsack(4, 28, 5);
  const double optimum = search_with(highs_engine(), model, nullptr).objective;
  std::set<std::int64_t> tree_sizes;
  for (const BothWays<double> doubt : {BothWays<double>{1e6, 0}, {0, 1e6}}) {
    const Scripted rule([&](BranchNode& node) {
      return std::vector<Branch>{{0, true, {node.doubt + doubt[0], node.doubt + doubt[1]}}};
    });
    double highest_bound = -infinity;
    Incumbents incumbents(model);
    const Hooks hooks{.branching = rule.fork(), .on_progress = [&](const Progress& now) {
                        highest_bound = std::max(highest_bound, now.bound);
                      }};
    const Outcome outcome = engine.run({model, incumbents, {.gap = {0}}, testing::bare_tree(), hooks});
    EXPECT_NEAR(incumbents.objective(), optimum, 1e-6);
    EXPECT_LE(highest_bound, optimum + 1e-6);
    tree_sizes.insert(outcome.nodes);
  }
  EXPECT_EQ(tree_sizes.size(), 2);
}

TEST_P(EitherEngine, StrongBranchingOnAShortlistGivesASmallerTreeThanItsFirstEntry) {
  const Model model = testing::knapsack(5, 20, 5);
  const auto nodes = [&](std::size_t length) {
    const Scripted rule([&](BranchNode& node) {
      std::vector<Branch> branches;
      for (int k = 0; k < std::min(length, node.candidates().size()); ++k) branches.push_back({k});
      return branches;
    });
    const auto [outcome, objective] = search_with(engine, model, &rule);
    EXPECT_EQ(objective, testing::optimum_by_enumeration(model));
    return outcome.nodes;
  };
  EXPECT_LT(1.5 * nodes(5), nodes(1));
}

TEST_P(EitherEngine, RefusesACandidateThatIsNone) {
  const Scripted rule([](BranchNode&) { return std::vector<Branch>{{1000}}; });
  EXPECT_THROW(search_with(engine, testing::knapsack(3, 18), &rule), std::out_of_range);
}

INSTANTIATE_TEST_SUITE_P(Hook, EitherEngine, ::testing::Values("native", "scip"));

/// Columns 0 and 1 are candidates, at 1/2 and 1/4. Both are in a tight row, and the first in a slack one too.
class SmallNode final : public BranchNode {
 public:
  /// `unit` multiplies the objective, and `scale` the tight row.
  SmallNode(float unit, double scale)
      : unit_(unit), scale_(scale), entries_{{0, 2 * scale}, {1, -1}, {0, 2 * scale}} {
    depth = 3;
    cutoff = 16 * unit;
    candidates_ = {{0, 0.5, {2 * unit, 2 * unit}, {1, 3}, {0, 0.5}, 1, 4, std::span(entries_).first(2)},
                   {1, 0.25, {4 * unit, 4 * unit / 3}, {1, 0}, {0, 0}, NAN, 1, std::span(entries_).last(1)}};
  }

  std::span<const BranchCandidate> candidates() override { return candidates_; }
  [[nodiscard]] int row_count() const override { return 2; }
  [[nodiscard]] RowState row(int index) const override {
    return index == 0 ? RowState{unit_ / scale_, 0, infinity} : RowState{0, infinity, 0.25};
  }
  NodeLp lp() override {
    NodeLp lp{.relaxation = {{1, 0.25}, {0, 0}, {unit_ / scale_, 0}},
              .columns = {{0, true, 0.5, 1, 0.75}, {1}},
              .row_ages = {0, 0.125}};
    lp.model.add_column(2 * unit_, 0, 1, ColumnType::integer);
    lp.model.add_column(2 * unit_, 0, 3, ColumnType::integer);
    lp.model.add_row(1.5 * scale_, testing::Entries{{0, 2 * scale_}, {1, 2 * scale_}}, infinity);
    lp.model.add_row(-infinity, testing::Entries{{0, -1}}, -0.25);
    return lp;
  }
  int origin(int column) override { return column; }
  std::vector<BothWays<double>> probe(std::span<const int>, int) override { return {}; }

 private:
  float unit_;
  double scale_;
  std::vector<Entry> entries_;
  std::vector<BranchCandidate> candidates_;
};

TEST(BranchingFeatures, KeepTheirMeaningAtAnyScale) {
  // Of two candidates, the first's size less their mean.
  const auto half_log = [](double first, double second) { return std::log2(first / second) / 2; };
  const std::vector<double> expected{0,
                                     0,
                                     0,
                                     1,
                                     1,
                                     0,
                                     half_log(3, 2),
                                     half_log(3, 2),  // Sizes.
                                     0.5,
                                     -1,
                                     -1,
                                     0,
                                     0.5,
                                     1 / 16.0,
                                     1 / 16.0,
                                     4,
                                     2,
                                     1,  // At the node.
                                     1,
                                     0,
                                     std::log(2),
                                     1,
                                     0,
                                     -2 / 3.0,  // At the root.
                                     0,
                                     0,
                                     0,
                                     half_log(0.55, 0.05),
                                     0,
                                     0,
                                     0,
                                     0,
                                     0,
                                     0,
                                     0,
                                     half_log(1.55, 0.55)};  // Rows: down, up, either.
  for (const auto& [unit, scale] : {std::pair{1.0F, 1.0}, {1024.0F, 0.001}}) {
    SmallNode node(unit, scale);
    CandidateFeatures features(node.lp());
    const nn::Matrix all = features.describe(node, CandidateFeatures::all);
    EXPECT_THAT(std::vector<double>(all.row(0).begin(), all.row(0).end()),
                ::testing::Pointwise(::testing::DoubleNear(0.06), expected));
    EXPECT_EQ(all(1, 17), 0) << "there is no incumbent";
    EXPECT_TRUE(features.describe(node, CandidateFeatures::all) == all);
    EXPECT_TRUE(
        std::ranges::equal(features.describe(node, CandidateFeatures::lean).row(1), all.row(1).first(24)));
  }
  const nn::Graph graph = graph_of(SmallNode(1, 1).lp());
  EXPECT_TRUE(std::ranges::equal(graph.columns.row(0).last(5), std::array{1.0, 0.5, 0.0, 1.0, 0.75}));
  EXPECT_EQ(graph.rows.row(1).back(), 0.125);
}

}  // namespace
}  // namespace dejamip
