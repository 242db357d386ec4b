#include "engines/scip/branching.hpp"

#include <scip/branch_fullstrong.h>

#include <cmath>
#include <utility>

namespace dejamip::scip {

float& Branching::doubt_of(SCIP_NODE* node) {
  const std::size_t number = SCIPnodeGetNumber(node);
  if (number >= doubts_.size()) doubts_.resize(number + 1);
  return doubts_[number];
}

SCIP_RESULT Branching::branch() {
  // An unbounded LP, or one that was cut short, has no duals and no basis to look at.
  if (SCIPgetLPSolstat(scip_) != SCIP_LPSOLSTAT_OPTIMAL || !SCIPisLPSolBasic(scip_)) return SCIP_DIDNOTRUN;
  if (const int run = SCIPgetNRuns(scip_); std::exchange(run_, run) != run) {
    rule_ = prototype_.fork();
    doubts_.clear();
  }
  if (!view_.focus()) return SCIP_DIDNOTRUN;
  view_.doubt = doubt_of(SCIPgetFocusNode(scip_));
  const std::span<const Branch> branches = rule_->advise(view_).branches;
  if (branches.empty()) return SCIP_DIDNOTRUN;
  ++count_;
  SCIP_RESULT result = SCIP_DIDNOTRUN;
  BothWays<double> bounds{-infinity, -infinity};
  const Branch* branch = branches.size() == 1 ? branches.data() : measure(branches, bounds, result);
  if (branch == nullptr) return result;
  split(*branch, bounds);
  return SCIP_BRANCHED;
}

const Branch* Branching::measure(std::span<const Branch> branches, BothWays<double>& bounds,
                                 SCIP_RESULT& result) {
  std::vector<SCIP_VAR*> variables;
  std::vector<double> values, fractions;
  for (const Branch& branch : branches) {
    variables.push_back(view_.variable(branch.candidate));
    values.push_back(SCIPvarGetLPSol(variables.back()));
    fractions.push_back(SCIPfeasFrac(scip_, values.back()));
  }
  const auto count = static_cast<int>(branches.size());
  std::vector<SCIP_Bool> skip_down(count), skip_up(count);
  int first = 0, best = 0;
  double score = 0, proven = 0;
  BothWays<double> child{};
  BothWays<SCIP_Bool> valid{};
  check(SCIPselectVarStrongBranching(scip_, variables.data(), values.data(), fractions.data(),
                                     skip_down.data(), skip_up.data(), count, count, count, &first,
                                     /*maxproprounds=*/0, /*probingbounds=*/FALSE,
                                     /*forcestrongbranch=*/FALSE, &best, &child[0], &child[1], &score,
                                     &valid[0], &valid[1], &proven, &result));
  if (result == SCIP_CUTOFF || result == SCIP_REDUCEDDOM || result == SCIP_CONSADDED) return nullptr;
  for (const bool up : {false, true})
    if (valid[up] && SCIPallColsInLP(scip_)) bounds[up] = child[up];
  return &branches[best];
}

/// The node selectors go by a child's priority while they plunge, and by its estimate when they jump.
void Branching::split(const Branch& branch, BothWays<double> bounds) {
  SCIP_VAR* variable = view_.variable(branch.candidate);
  const double below = SCIPfeasFloor(scip_, SCIPvarGetLPSol(variable));
  const bool has_doubts = !SCIPisZero(scip_, branch.doubt[0] + branch.doubt[1]);
  for (const bool up : {false, true}) {
    const SCIP_BRANCHDIR way = up ? SCIP_BRANCHDIR_UPWARDS : SCIP_BRANCHDIR_DOWNWARDS;
    const double side = below + up;
    const double priority =
        branch.up_first ? up == *branch.up_first : SCIPcalcNodeselPriority(scip_, variable, way, side);
    const double estimate = has_doubts ? SCIPgetLocalLowerbound(scip_) + branch.doubt[up]
                                       : SCIPcalcChildEstimate(scip_, variable, side);
    SCIP_NODE* child = nullptr;
    check(SCIPcreateChild(scip_, &child, priority, estimate));
    doubt_of(child) = static_cast<float>(branch.doubt[up]);
    check((up ? SCIPchgVarLbNode : SCIPchgVarUbNode)(scip_, child, variable, side));
    if (std::isfinite(bounds[up])) check(SCIPupdateNodeLowerbound(scip_, child, bounds[up]));
  }
}

void Branching::on_branched() {
  SCIP_NODE** children = nullptr;
  int count = 0;
  check(SCIPgetChildren(scip_, &children, &count));
  if (run_ != SCIPgetNRuns(scip_) || count == 0) return;
  // Children that another rule has made have no doubt yet, and a child never has less than its parent.
  const float inherited = doubt_of(SCIPgetFocusNode(scip_));
  for (SCIP_NODE* child : std::span(children, count)) {
    float& doubt = doubt_of(child);
    doubt = std::max(doubt, inherited);
  }
  SCIP_VAR* variable = nullptr;
  double bound = 0;
  SCIP_BOUNDTYPE side{};
  SCIPnodeGetParentBranchings(children[0], &variable, &bound, &side, &count, 1);
  if (count == 1) rule_->observe(lp_position(variable));
}

}  // namespace dejamip::scip
