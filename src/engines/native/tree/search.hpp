#pragma once
#include "engines/native/tree/domain.hpp"
#include "engines/native/tree/worker.hpp"

namespace dejamip::native {

/// How a dive picks the column to round.
enum class Dive { none, upward, pseudocost, guided, locks };

/// A heuristic search. It looks for solutions and proves nothing, so it may drop any node.
struct Errand {
  double until;  ///< In the worker's operations.
  Dive dive = Dive::none;
  double step_cost = 1;  ///< Of one step of a dive, as a running mean.
};

/// Depth-first branch and bound on one restriction of the root. When enough columns are fixed and enough work
/// lies ahead, it goes on in a smaller Search of its own, so the LP shrinks with depth.
class Search {
 public:
  struct Node {
    int depth = 0;
    double weight = 1;
    double bound = -infinity;
    double expected_work = infinity;  ///< Of its subtree, in operations.
    /// The branching that made it, which pseudocosts learn from; column -1 if there is nothing to learn.
    int root_column = -1;
    bool up = false;
    double distance = 0, parent_objective = 0;
    double doubt = 0;  ///< As in Branch::doubt.
  };

  /// Search below the solved root, and below an open node. What is left for later goes to the worker's queue.
  static void begin(Worker& worker, const Simplex& root, double bound);
  static void resume(Worker& worker, const Problem& root, const OpenNode& node);
  /// Runs a heuristic search below `lp` with some of its columns confined.
  static void run_errand(Worker& worker, const Simplex& lp, std::span<const OpenNode::Change> changes,
                         Errand errand);

 private:
  /// What the nested searches of one resume() or run_errand() share.
  struct Trip {
    Errand* errand = nullptr;
    int first_depth = 0;
    double first_rank = -infinity;
    std::size_t first_bytes = 0;     ///< Of the arena.
    int largest_kernel = 0;          ///< Of the LPs that it has shrunk.
    bool fresh = true;               ///< No LP has been solved yet.
    bool unwinding = false;          ///< Nodes with poor bounds are being put off.
    bool optimum_left_open = false;  ///< A node that holds the known optimum was put off or abandoned.
  };
  struct Split {
    int column;
    double value;
    bool up_first;
    std::optional<BothWays<double>> doubt;  ///< If not set, the children have their parent's.
  };
  /// What some pivots have shown of a child.
  struct Glimpse {
    double objective;  ///< A proven bound if it is pruned, and infinite if it is empty.
    bool pruned;
  };
  class View;
  struct Checkpoint {
    Arena::Mark mark;
    const std::byte* domain;
    Simplex::Checkpoint lp;
  };

  Search(Worker& worker, Trip& trip, const Problem& parent, Box box, const int* position, const int* slot);
  Search(Worker& worker, Trip& trip, const Simplex& parent);

  // search.cpp: the tree.
  void explore(Node node);
  void explore_children(Node node);
  [[nodiscard]] std::optional<Split> examine(Node& node);
  [[nodiscard]] bool bound_node(Node& node);
  [[nodiscard]] bool shrink(const Node& node);
  [[nodiscard]] bool memory_is_tight(int inverses) const;
  [[nodiscard]] bool should_put_off(const Node& node);
  void learn(const Node& node, std::optional<double> objective);
  void fix_by_reduced_costs();
  void set_bounds(int column, double lower, double upper);
  void round_column(int column, double value, bool up);
  [[nodiscard]] bool propagate(bool* moved = nullptr);
  [[nodiscard]] Checkpoint save();
  void restore(const Checkpoint& checkpoint);
  void release(const Checkpoint& checkpoint);

  // leaves.cpp: the ways in which a node ends.
  void close(const Node& node, double bound);
  void abandon(const Node& node);
  void put_off(const Node& node);
  void hand_over(const Node& node);
  [[nodiscard]] std::optional<Split> finish_integral(Node& node);
  std::optional<double> offer_point();
  void round_by_locks();
  [[nodiscard]] bool holds_known_optimum() const;

  // branching.cpp.
  void list_candidates(double tolerance);
  /// Nothing if it proved one side of a candidate empty and tightened the node instead.
  [[nodiscard]] std::optional<Split> choose_split(const Node& node);
  [[nodiscard]] std::optional<Split> follow(const Node& node, std::span<const Branch> branches);
  void estimate(Worker::Candidate& candidate) const;
  [[nodiscard]] int reliability() const;
  [[nodiscard]] double trials(const Worker::Candidate& candidate) const {
    return worker_.pseudocosts.trials(problem_.root_column[candidate.column]);
  }
  [[nodiscard]] const Worker::Candidate* branch_strongly(const Node& node, int reliability);
  [[nodiscard]] std::optional<OpenNode::Change> measure(Worker::Candidate& candidate,
                                                        const Checkpoint& checkpoint, int pivots);
  [[nodiscard]] Glimpse solve_child(const Worker::Candidate& candidate, bool up, int pivots);
  void add_penalties();
  [[nodiscard]] double score(const Worker::Candidate& candidate) const;
  [[nodiscard]] bool goes_up_first(const Worker::Candidate& candidate) const;

  // view.cpp.
  [[nodiscard]] std::span<const Branch> ask_rule(const Node& node);

  // diving.cpp.
  void dive();
  [[nodiscard]] std::vector<Split> rank_roundings(Dive rule) const;

  [[nodiscard]] bool exact() const { return trip_.errand == nullptr; }

  Worker& worker_;
  Trip& trip_;
  Arena::Scope scope_;
  Problem problem_;
  std::optional<Domain> domain_;
  Simplex lp_;  // Last, since it must be at the top of the arena.
};

}  // namespace dejamip::native
