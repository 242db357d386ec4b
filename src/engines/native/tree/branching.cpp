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

/// Leaves the LP in the child.
Search::Glimpse Search::solve_child(const Candidate& candidate, bool up, int pivots) {
  round_column(candidate.column, candidate.value, up);
  if (!propagate()) return {infinity, true};
  const bool pruned = lp_.solve(worker_.cutoff, pivots) == LpStatus::pruned;
  return {pruned ? lp_.proven_bound() : lp_.objective(), pruned};
}

/// Replaces the candidate's gains by those of a few pivots on each side. If one side turns out to hold
/// nothing of interest, returns the bounds of the other.
std::optional<OpenNode::Change> Search::measure(Candidate& candidate, const Checkpoint& checkpoint,
                                                int pivots) {
  const int j = candidate.column;
  const double objective = lp_.objective(), floor = std::floor(candidate.value),
               fraction = candidate.value - floor;
  for (const bool up : {true, false}) {
    const auto [bound, pruned] = solve_child(candidate, up, pivots);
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
    return OpenNode::Change{j, up ? lp_.box().lower[j] : floor + 1, up ? floor : lp_.box().upper[j]};
  }
  candidate.score = score(candidate);
  return std::nullopt;
}

/// Measures the candidates with fewer than `reliability` trials, most promising first, until several in a row
/// bring no new best. Null if it tightened the node instead.
const Candidate* Search::branch_strongly(const Node& node, int reliability) {
  const Options& options = worker_.options;
  auto& candidates = worker_.candidates;
  const double start = worker_.operations;
  std::ranges::sort(candidates, std::greater{}, &Candidate::score);
  const int pivots = options.strong_pivots * (node.depth < 4 ? 2 : 1);
  const Checkpoint checkpoint = save();
  std::optional<OpenNode::Change> proven;
  auto best = candidates.begin();
  for (auto next = best;
       next != candidates.end() && next - best <= options.lookahead && !proven && !worker_.must_stop();
       ++next) {
    if (trials(*next) < reliability) proven = measure(*next, checkpoint, pivots);
    if (next->score > best->score) best = next;
  }
  release(checkpoint);
  worker_.tally.branching += worker_.operations - start;
  if (!proven) return &*best;
  set_bounds(proven->column, proven->lower, proven->upper);
  return nullptr;
}

/// Keeps the most promising candidates, and blends the gain of one pivot into their pseudocosts.
void Search::add_penalties() {
  auto& candidates = worker_.candidates;
  std::ranges::sort(candidates, std::greater{}, &Candidate::score);
  candidates.resize(std::min<std::size_t>(candidates.size(), worker_.options.lookahead));
  const double most = std::min(1e12, worker_.cutoff - lp_.objective());
  for (Candidate& candidate : candidates) {
    const auto penalties = lp_.penalties(candidate.column);
    for (const bool up : {false, true})
      candidate.gain[up] = 0.5 * candidate.gain[up] + std::min(penalties[up], most);
    candidate.score = score(candidate);
  }
}

/// The trials that a column must have had to be spared strong branching here.
int Search::reliability() const {
  const Options& options = worker_.options;
  if (options.branching == Branching::strong) return std::numeric_limits<int>::max();
  // Strong branching may take 40% of the work, and more while the tree is young.
  const bool affordable = worker_.tally.branching < 0.4 * worker_.operations + 10 * worker_.setup_cost;
  return options.branching == Branching::reliability && exact() && affordable ? options.reliability : 0;
}

/// Scores the candidate by its pseudocosts.
void Search::estimate(Candidate& candidate) const {
  const int j = problem_.root_column[candidate.column];
  const double fraction = candidate.value - std::floor(candidate.value);
  candidate.gain = {fraction * worker_.pseudocosts.gain(j, false),
                    (1 - fraction) * worker_.pseudocosts.gain(j, true)};
  candidate.score = score(candidate);
}

std::optional<Search::Split> Search::follow(const Node& node, std::span<const Branch> branches) {
  auto& candidates = worker_.candidates;
  const Branch* branch = branches.data();
  Candidate best = candidates.at(branch->candidate);
  estimate(best);
  if (branches.size() > 1) {
    const std::vector<Candidate> all = std::exchange(candidates, {});
    for (const Branch& listed : branches) candidates.push_back(all.at(listed.candidate));
    for (int k = 0; k < candidates.size(); ++k) candidates[k].score = -k;  // They are measured in this order.
    const Candidate* measured = branch_strongly(node, std::numeric_limits<int>::max());
    if (measured == nullptr) return std::nullopt;
    best = *measured;
    branch += measured - candidates.data();
  }
  ++worker_.tally.events[advised_branchings];
  return Split{best.column, best.value, branch->up_first.value_or(goes_up_first(best)), branch->doubt};
}

std::optional<Search::Split> Search::choose_split(const Node& node) {
  if (worker_.rule && exact())
    if (const std::span<const Branch> branches = ask_rule(node); !branches.empty())
      return follow(node, branches);

  auto& candidates = worker_.candidates;
  const int needed = reliability();
  bool any_unreliable = false;
  for (Candidate& candidate : candidates) {
    estimate(candidate);
    any_unreliable |= trials(candidate) < needed;
  }
  worker_.operations += 10.0 * candidates.size();
  if (worker_.options.branching == Branching::penalty) add_penalties();

  const Candidate* best = any_unreliable && candidates.size() > 1
                              ? branch_strongly(node, needed)
                              : &*std::ranges::max_element(candidates, {}, &Candidate::score);
  if (best == nullptr) return std::nullopt;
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
