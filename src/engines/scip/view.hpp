#pragma once
#include <unordered_map>

#include "engines/scip/problem.hpp"
#include "hooks/branching.hpp"

namespace dejamip::scip {

/// What a branching rule sees of SCIP's focus node. Columns and rows are numbered by their LP positions.
class View final : public BranchNode {
 public:
  View(SCIP* scip, const Problem& problem) : scip_(scip), problem_(problem) {}

  /// Call it first, at each node. False if the node has no candidate.
  [[nodiscard]] bool focus();
  /// Throws std::out_of_range for a number that is no candidate's.
  [[nodiscard]] SCIP_VAR* variable(int candidate) const { return variables_.at(candidate); }

  std::span<const BranchCandidate> candidates() override;
  [[nodiscard]] int row_count() const override { return SCIPgetNLPRows(scip_); }
  [[nodiscard]] RowState row(int index) const override;
  NodeLp lp() override;
  int origin(int column) override;
  std::vector<BothWays<double>> probe(std::span<const int> candidates, int pivots) override;

 private:
  SCIP* scip_;
  const Problem& problem_;
  std::vector<SCIP_VAR*> variables_;
  std::vector<BranchCandidate> candidates_;
  std::vector<Entry> entries_;  ///< Of all the candidates.
  std::unordered_map<SCIP_VAR*, int> origins_;
};

[[nodiscard]] inline int lp_position(SCIP_VAR* variable) {
  return SCIPvarIsInLP(variable) ? SCIPcolGetLPPos(SCIPvarGetCol(variable)) : -1;
}

}  // namespace dejamip::scip
