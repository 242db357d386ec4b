#pragma once
#include "engines/scip/view.hpp"

namespace dejamip::scip {

/// Branches as the task's rule advises.
class Branching {
 public:
  Branching(SCIP* scip, const Problem& problem, const BranchingRule& rule)
      : scip_(scip), view_(scip, problem), prototype_(rule) {}

  /// For the focus node's LP solution.
  [[nodiscard]] SCIP_RESULT branch();
  /// Call it once the focus node has children, whoever made them.
  void on_branched();
  [[nodiscard]] std::int64_t count() const { return count_; }

 private:
  /// Null if strong branching has changed the node instead, as `result` then says.
  const Branch* measure(std::span<const Branch> branches, BothWays<double>& bounds, SCIP_RESULT& result);
  void split(const Branch& branch, BothWays<double> bounds);
  [[nodiscard]] float& doubt_of(SCIP_NODE* node);

  SCIP* scip_;
  View view_;
  const BranchingRule& prototype_;
  std::unique_ptr<BranchingRule> rule_;
  int run_ = 0;                ///< A restart numbers the columns and nodes anew.
  std::vector<float> doubts_;  ///< By node number.
  std::int64_t count_ = 0;
};

}  // namespace dejamip::scip
