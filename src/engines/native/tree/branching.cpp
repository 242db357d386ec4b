// The choice of a column to branch on, and of the child to search first.
#include "engines/native/tree/search.hpp"
#include "model/check.hpp"

namespace dejamip::native {

using Candidate = Worker::Candidate;

void Search::list_candidates(double tolerance) {
  worker_.candidates.clear();
  const auto [lower, upper] = lp_.box();
  for (const int j : lp_.basic_columns()) {
    if (j < 0 || j >= problem_.integers) continue;
    const double value = lp_.value(j), fraction = value - std::floor(value);
    if (fraction > tolerance && fraction < 1 - tolerance && value > lower[j] && value < upper[j])
      worker_.candidates.push_back({j, value});
  }
  worker_.operations += 3.0 * lp_.basic_columns().size();
}

/// The product of the two gains. A side that tends to be a dead end counts as gaining more.
double Search::score(const Candidate& candidate) const {
  const Pseudocosts& pseudocosts = worker_.pseudocosts;
  const double unit = std::max(pseudocosts.mean_gain(), 1e-6 * problem_.cost_unit);
  double product = 1;
  for (const bool up : {false, true}) {
    const double dead_ends = pseudocosts.dead_end_rate(problem_.root_column[candidate.column], up);
    product *= candidate.gain[up] + unit * (1e-3 + 0.5 * dead_ends);
  }
  return product;
}

/// Strong branching: replaces the candidate's gains by those of a few pivots on each side. Returns false, and
/// adds the other side to `proven`, if one side holds nothing of interest.
bool Search::measure(Candidate& candidate, const Checkpoint& checkpoint, int pivots,
                     std::vector<OpenNode::Change>& proven) {
  const int j = candidate.column;
  const double objective = lp_.objective(), floor = std::floor(candidate.value),
               fraction = candidate.value - floor;
  for (const bool up : {true, false}) {
    round_column(j, candidate.value, up);
    const bool feasible = propagate();
    const bool pruned = !feasible || lp_.solve(worker_.cutoff, pivots) == LpStatus::pruned;
    const double bound = !feasible ? infinity : pruned ? lp_.proven_bound() : lp_.objective();
    learn({.root_column = problem_.root_column[j],
           .up = up,
           .distance = up ? 1 - fraction : fraction,
           .parent_objective = objective},
          bound == infinity ? std::nullopt : std::optional(std::min(bound, worker_.cutoff)));
    candidate.gain[up] = std::max(0.0, std::min(bound, worker_.cutoff) - objective);
    ++worker_.tally.events[strong_probes];
    restore(checkpoint);
    if (!pruned) continue;
    if (exact()) worker_.tally.closed_bound = std::min(worker_.tally.closed_bound, bound);
    proven.push_back({j, up ? lp_.box().lower[j] : floor + 1, up ? floor : lp_.box().upper[j]});
    return false;
  }
  return true;
}

std::optional<Search::Split> Search::choose_split(const Node& node) {
  const Options& options = worker_.options;
  const Pseudocosts& pseudocosts = worker_.pseudocosts;
  auto& candidates = worker_.candidates;
  const double start = worker_.operations;

  // Strong branching may take as long as the rest of the search, and more while the tree is young.
  const bool affordable = worker_.tally.branching < 0.4 * worker_.operations + 10 * worker_.setup_cost;
  const int reliability = options.branching == Branching::strong ? std::numeric_limits<int>::max()
                          : options.branching == Branching::pseudocost || !exact() || !affordable
                              ? 0
                              : options.reliability;
  const auto unreliable = [&](const Candidate& c) {
    return pseudocosts.trials(problem_.root_column[c.column]) < reliability;
  };
  bool any_unreliable = false;
  for (Candidate& candidate : candidates) {
    const int j = problem_.root_column[candidate.column];
    const double fraction = candidate.value - std::floor(candidate.value);
    candidate.gain = {fraction * pseudocosts.gain(j, false), (1 - fraction) * pseudocosts.gain(j, true)};
    candidate.score = score(candidate);
    any_unreliable |= unreliable(candidate);
  }
  worker_.operations += 10.0 * candidates.size();

  if (options.branching == Branching::penalty) {
    std::ranges::sort(candidates, std::greater{}, &Candidate::score);
    candidates.resize(std::min<std::size_t>(candidates.size(), options.lookahead));
    for (Candidate& candidate : candidates) {
      const auto penalties = lp_.penalties(candidate.column);
      for (const bool up : {false, true})
        candidate.gain[up] = 0.5 * candidate.gain[up] +
                             std::min(penalties[up], std::min(1e12, worker_.cutoff - lp_.objective()));
      candidate.score = score(candidate);
    }
    any_unreliable = false;
  }

  auto best = std::ranges::max_element(candidates, {}, &Candidate::score);
  if (any_unreliable && candidates.size() > 1) {
    std::ranges::sort(candidates, std::greater{}, &Candidate::score);
    best = candidates.begin();
    std::vector<OpenNode::Change> proven;
    const Checkpoint checkpoint = save();
    const int pivots = options.strong_pivots * (node.depth < 4 ? 2 : 1);
    for (auto next = best;
         next != candidates.end() && next - best <= options.lookahead && !worker_.must_stop(); ++next) {
      if (unreliable(*next)) {
        if (!measure(*next, checkpoint, pivots, proven)) break;
        next->score = score(*next);
      }
      if (next->score > best->score) best = next;
    }
    release(checkpoint);
    worker_.tally.branching += worker_.operations - start;
    for (const auto& [column, lower, upper] : proven) set_bounds(column, lower, upper);
    if (!proven.empty()) return std::nullopt;
  }
  return Split{best->column, best->value, goes_up_first(*best)};
}

bool Search::goes_up_first(const Candidate& candidate) const {
  switch (worker_.options.child) {
    case Child::up: return true;
    case Child::down: return false;
    case Child::cheaper: return candidate.gain[1] <= candidate.gain[0];
    case Child::incumbent:
      if (!worker_.guide.empty())
        return worker_.guide[problem_.root_column[candidate.column]] > candidate.value;
      break;
    case Child::nearer: break;
  }
  return candidate.value - std::floor(candidate.value) >= 0.5;
}

}  // namespace dejamip::native
