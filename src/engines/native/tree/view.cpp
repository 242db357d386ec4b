// What a branching rule sees of the native search.
#include <tuple>

#include "engines/native/tree/search.hpp"
#include "engines/node_lp.hpp"

namespace dejamip::native {

/// Columns are numbered as in the root.
class Search::View final : public BranchNode {
 public:
  View(Search& search, const Node& node)
      : search_(search), worker_(search.worker_), problem_(search.problem_), lp_(search.lp_) {
    depth = node.depth;
    objective = lp_.objective();
    cutoff = worker_.cutoff;
    doubt = node.doubt;
    worker_.shown.clear();
  }

  std::span<const BranchCandidate> candidates() override {
    if (!worker_.shown.empty()) return worker_.shown;
    const Pseudocosts& pseudocosts = worker_.pseudocosts;
    for (const Worker::Candidate& candidate : worker_.candidates) {
      const int j = problem_.root_column[candidate.column];
      const auto both = [&](auto of) {
        return BothWays<float>{static_cast<float>((pseudocosts.*of)(j, false)),
                               static_cast<float>((pseudocosts.*of)(j, true))};
      };
      worker_.shown.push_back({j, candidate.value, both(&Pseudocosts::gain), both(&Pseudocosts::count),
                               both(&Pseudocosts::dead_end_rate),
                               worker_.guide.empty() ? NAN : static_cast<float>(worker_.guide[j]),
                               static_cast<float>(lp_.edge_weight(candidate.column)),
                               problem_.column[candidate.column].entries});
    }
    return worker_.shown;
  }

  [[nodiscard]] int row_count() const override { return problem_.rows; }
  [[nodiscard]] RowState row(int i) const override {
    return {lp_.dual(i), lp_.activity(i) - problem_.row_lower[i], problem_.row_upper[i] - lp_.activity(i)};
  }

  /// The engine keeps no ages, and no solution but the best.
  NodeLp lp() override {
    NodeLpBuilder builder;
    const auto [lower, upper] = lp_.box();
    for (int j = 0; j < problem_.columns; ++j) {
      const int number = problem_.root_column[j];
      const double best = worker_.guide.empty() ? 0 : worker_.guide[number];
      builder.add_column({problem_.cost[j],
                          lower[j],
                          upper[j],
                          j < problem_.integers,
                          lp_.value(j),
                          lp_.reduced_cost(j),
                          {number, lp_.positions()[j] >= 0, 0, best, best}});
    }
    for (int i = 0; i < problem_.rows; ++i)
      builder.add_row(problem_.row_lower[i], problem_.row[i].entries, problem_.row_upper[i], lp_.dual(i), 0);
    for (const Worker::Candidate& candidate : worker_.candidates) builder.add_candidate(candidate.column);
    return builder.finish();
  }

  int origin(int column) override { return worker_.goal.stage.origin.at(column); }

  std::vector<BothWays<double>> probe(std::span<const int> candidates, int pivots) override {
    const std::tuple untouched(worker_.tally, worker_.operations);
    const std::int64_t earlier_pivots = lp_.pivots();
    const Deadline& deadline = worker_.goal.task.limits.deadline;
    const Checkpoint checkpoint = search_.save();
    std::vector<BothWays<double>> gains(candidates.size());
    for (int k = 0; k < gains.size(); ++k) {
      for (const bool up : {false, true}) {
        const Glimpse child = search_.solve_child(worker_.candidates.at(candidates[k]), up, pivots);
        gains[k][up] = child.pruned ? infinity : std::max(0.0, child.objective - objective);
        search_.restore(checkpoint);
      }
      if (deadline.expired()) gains.clear();
    }
    search_.release(checkpoint);
    lp_.set_pivots(earlier_pivots);
    std::tie(worker_.tally, worker_.operations) = untouched;
    return gains;
  }

 private:
  Search& search_;
  Worker& worker_;
  const Problem& problem_;
  Simplex& lp_;
};

std::span<const Branch> Search::ask_rule(const Node& node) {
  View view(*this, node);
  const BranchAdvice advice = worker_.rule->advise(view);
  worker_.operations += advice.operations;
  worker_.tally.branching += advice.operations;
  return advice.branches;
}

}  // namespace dejamip::native
