#pragma once
#include "engines/restriction.hpp"
#include "engines/scip/problem.hpp"

namespace dejamip::scip {

/// Lets the native engine finish the subtrees in which few columns are left.
///
/// The native engine gets the task's own model under the node's bounds, never SCIP's transformed problem.
/// Every point of the node maps into that sub-model, whatever presolving, dual reductions, cuts and restarts
/// have done, so a bound on the sub-model is a bound on the node.
class Handover {
 public:
  /// Does nothing unless the task's `handover` knob is set and its model is plain.
  Handover(SCIP* scip, const Problem& problem, const Task& task);

  [[nodiscard]] bool enabled() const { return most_columns_ > 0; }
  /// True if the current node has been searched to the end, so that SCIP may cut it off.
  bool finish_node();
  /// The least bound of the nodes that were finished. SCIP's own bound no longer covers them.
  [[nodiscard]] double bound() const { return bound_; }
  /// Adds the nodes and events of the hand-overs.
  void add_to(Outcome& outcome) const;

 private:
  [[nodiscard]] std::vector<Range> node_ranges() const;
  void adapt(bool finished, int free_integers);

  SCIP* scip_;
  const Problem& problem_;
  const Task& task_;
  int most_columns_ = 0;
  double threshold_ = 0;  ///< The most free integers that are worth a try, given how the last tries went.
  int failures_in_a_row_ = 0;
  std::int64_t nodes_to_skip_ = 0;
  double bound_ = infinity;
  std::int64_t nodes_ = 0, finished_ = 0, failed_ = 0;
};

}  // namespace dejamip::scip
