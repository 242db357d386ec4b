#pragma once
#include <atomic>

#include "engines/native/tree/goal.hpp"
#include "engines/native/tree/node_queue.hpp"
#include "engines/native/tree/pseudocosts.hpp"
#include "hooks/branching.hpp"

namespace dejamip::native {

/// Events that Outcome::counts reports, under the names in native.cpp.
enum Event {
  pivots,
  shrinks,
  jumps,
  strong_probes,
  propagations,
  cost_fixings,
  hand_overs,
  cuts_added,
  restarts,
  roundings,
  dives,
  local_searches,
  rins_searches,
  rens_searches,
  advised_branchings,
  event_count
};

/// What a search has done. It adds up over threads and restarts.
struct Tally {
  std::int64_t nodes = 0;
  double closed_weight = 0;
  double closed_bound = infinity;     ///< The least bound of any region that was pruned.
  double abandoned_bound = infinity;  ///< The least bound of any region that was left unsearched.
  double branching = 0, heuristics = 0, setups = 0;  ///< Operations spent on each.
  std::array<std::int64_t, event_count> events{};

  void add(const Tally& other);
};

/// One thread's part in a search.
struct Worker : Workspace {
  Worker(const Goal& goal, unsigned seed, std::size_t arena_limit);

  const Goal& goal;
  const Options& options;
  Tally tally;
  Pseudocosts pseudocosts;
  NodeQueue queue;
  std::unique_ptr<BranchingRule> rule;  ///< May be null.
  unsigned seed;
  std::size_t arena_limit;

  double best = infinity;    ///< The incumbent's value, as far as this thread knows.
  double cutoff = infinity;  ///< Goal::cutoff(best).
  std::vector<double> guide;
  double improved_at = 0;  ///< The operations at which `best` last changed.
  /// Whether other threads' solutions count at once. If not, they count from catch_up(), and runs repeat.
  bool listens = true;

  double earlier_operations = 0;  ///< Of presolve and earlier restarts.
  double earlier_bound =
      infinity;  ///< Of what earlier restarts cut off, rounded by their own objective steps.
  std::function<void()> on_poll;
  double operation_limit = infinity;
  std::int64_t node_limit = unlimited;
  std::optional<Stop> stop;  ///< Why the whole search must end.

  /// At the end of a round, nodes go back to the queue so that they can be dealt out anew.
  double round_end = infinity;
  const std::atomic<bool>* round_called = nullptr;
  double root_bound = -infinity;
  double active_bound = infinity;     ///< Of the open node that it is searching below.
  double rival_rank = infinity;       ///< The best rank among the nodes that other queues hold.
  std::size_t waiting_elsewhere = 0;  ///< This worker's share of their number.
  bool may_jump = false;
  double setup_cost = 0;      ///< Of loading a node, as a running mean.
  double next_heuristic = 0;  ///< The operations at which to look again whether one is due.
  double next_rehearsal = 0;
  int heuristic_turn = 0, heuristic_wins = 0;
  std::size_t turns_passed = 0;  ///< Because their heuristic did not suit the node.

  /// Scratch for the node at hand.
  struct Candidate {
    int column;
    double value;
    std::array<double, 2> gain;
    double score;
  };
  std::vector<Candidate> candidates;
  std::vector<BranchCandidate> shown;  ///< The same, as the rule sees them.
  std::vector<int> indices;

  /// Offers a point of the root's model; returns its value if it is feasible.
  std::optional<double> offer(std::vector<double> x);
  void catch_up();
  struct Rehearsal {
    double found, operations;
  };
  /// Runs a heuristic for what it would find and cost. Afterwards the search goes on as if it had not run.
  [[nodiscard]] Rehearsal rehearse(const std::function<void()>& heuristic);
  /// The bound on the whole model, given the least one among the open nodes.
  [[nodiscard]] double overall_bound(const Tally& all, double open_bound) const;
  /// Tells the task's hook how the whole search stands.
  void report(const Tally& all, double open_bound, double all_operations) const;
  /// Cheap enough for every node: it reads the clock only now and then.
  [[nodiscard]] bool must_stop() {
    if (operations >= next_poll_) poll();
    if (tally.nodes >= node_limit && !stop) stop = Stop::limit;
    return stop.has_value();
  }
  [[nodiscard]] bool round_is_over() const {
    return operations >= round_end ||
           (round_called != nullptr && round_called->load(std::memory_order_relaxed));
  }
  /// For the middle of a long LP: false if the search must stop, or the LP has outgrown its memory.
  [[nodiscard]] bool may_go_on(const Simplex& lp);
  /// Solves to the end. Gives pivot_limit only if the search must stop or `until` operations are reached.
  [[nodiscard]] LpStatus solve(Simplex& lp, double until = infinity);

  /// Calls tighten(column, lower, upper) for each integer column that the last proof of `lp` confines, and
  /// returns the least bound of what is cut off.
  template <class Tighten>
  double fix_by_reduced_costs(const Simplex& lp, const Tighten& tighten) {
    const double room = cutoff - lp.proven_bound();
    double least = infinity;
    if (!std::isfinite(room) || room <= 0) return least;
    const auto [lower, upper] = lp.box();
    const int integers = lp.problem().integers;
    const int count =
        kernels.exceeding(lp.proven_costs(), lower, upper, padded(integers), room, indices.data());
    operations += 10 + 0.2 * integers + 10 * count;
    for (const int j : std::span(indices.data(), count)) {
      const double cost = lp.proven_costs()[j], reach = std::floor(room / std::abs(cost) + 1e-9);
      if (j >= integers || reach > 1e6 || std::isinf(cost > 0 ? lower[j] : upper[j])) continue;
      least = std::min(least, std::abs(cost) * (reach + 1));
      tighten(j, cost > 0 ? lower[j] : upper[j] - reach, cost > 0 ? lower[j] + reach : upper[j]);
    }
    tally.events[cost_fixings] += count;
    return lp.proven_bound() + least;
  }

 private:
  void poll();
  /// Books the work of an LP that has a workspace of its own.
  void collect_operations(const Simplex& lp);
  double next_poll_ = 0;
  Incumbents* incumbents_ = &goal.task.incumbents;  ///< Where its solutions go.
};

}  // namespace dejamip::native
