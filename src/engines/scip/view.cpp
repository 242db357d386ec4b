#include "engines/scip/view.hpp"

#include <algorithm>
#include <cmath>

#include "engines/node_lp.hpp"

namespace dejamip::scip {

bool View::focus() {
  depth = SCIPgetDepth(scip_);
  objective = SCIPgetLPObjval(scip_);
  cutoff = from_scip(scip_, SCIPgetCutoffbound(scip_));
  SCIP_VAR** fractional = nullptr;
  int count = 0;  // Of those with the highest branching priority.
  check(SCIPgetLPBranchCands(scip_, &fractional, nullptr, nullptr, nullptr, &count, nullptr));
  variables_.assign(fractional, fractional + count);
  candidates_.clear();
  return count > 0;
}

std::span<const BranchCandidate> View::candidates() {
  if (!candidates_.empty()) return candidates_;
  std::size_t nonzeros = 0;
  for (SCIP_VAR* variable : variables_) nonzeros += SCIPcolGetNLPNonz(SCIPvarGetCol(variable));
  entries_.resize(nonzeros);
  Entry* next = entries_.data();
  SCIP_SOL* best = SCIPgetBestSol(scip_);
  for (SCIP_VAR* variable : variables_) {
    SCIP_COL* column = SCIPvarGetCol(variable);
    const Entry* first = next;
    for (int k = 0; k < SCIPcolGetNLPNonz(column); ++k)
      *next++ = {SCIProwGetLPPos(SCIPcolGetRows(column)[k]), SCIPcolGetVals(column)[k]};
    BranchCandidate& candidate = candidates_.emplace_back(
        BranchCandidate{.column = SCIPcolGetLPPos(column),
                        .value = SCIPcolGetPrimsol(column),
                        .incumbent = best ? static_cast<float>(SCIPgetSolVal(scip_, best, variable)) : NAN,
                        .edge_weight = 1,
                        .entries = {first, next}});
    for (const bool up : {false, true}) {
      const SCIP_BRANCHDIR way = up ? SCIP_BRANCHDIR_UPWARDS : SCIP_BRANCHDIR_DOWNWARDS;
      const double branchings = SCIPvarGetNBranchingsCurrentRun(variable, way);
      candidate.pseudocost[up] = SCIPgetVarPseudocostVal(scip_, variable, up ? 1 : -1);
      candidate.observations[up] = SCIPgetVarPseudocostCount(scip_, variable, way);
      candidate.dead_ends[up] =
          std::min(1.0, SCIPvarGetCutoffSumCurrentRun(variable, way) / (1 + branchings));
    }
  }
  return candidates_;
}

RowState View::row(int index) const {
  SCIP_ROW* row = SCIPgetLPRows(scip_)[index];
  const double activity = SCIPgetRowLPActivity(scip_, row);
  return {SCIProwGetDualsol(row), activity - from_scip(scip_, SCIProwGetLhs(row)),
          from_scip(scip_, SCIProwGetRhs(row)) - activity};
}

NodeLp View::lp() {
  NodeLpBuilder builder;
  const double lps = SCIPgetNLPs(scip_) + 5.0;
  SCIP_SOL* best = SCIPgetBestSol(scip_);
  for (SCIP_COL* column : std::span(SCIPgetLPCols(scip_), SCIPgetNLPCols(scip_))) {
    SCIP_VAR* variable = SCIPcolGetVar(column);
    builder.add_column({SCIPcolGetObj(column),
                        from_scip(scip_, SCIPcolGetLb(column)),
                        from_scip(scip_, SCIPcolGetUb(column)),
                        SCIPcolIsIntegral(column) != FALSE,
                        SCIPcolGetPrimsol(column),
                        SCIPgetColRedcost(scip_, column),
                        {SCIPcolGetLPPos(column), SCIPcolGetBasisStatus(column) == SCIP_BASESTAT_BASIC,
                         SCIPcolGetAge(column) / lps, best ? SCIPgetSolVal(scip_, best, variable) : 0,
                         best ? SCIPvarGetAvgSol(variable) : 0}});
  }
  std::vector<Entry> entries;
  for (SCIP_ROW* row : std::span(SCIPgetLPRows(scip_), SCIPgetNLPRows(scip_))) {
    entries.clear();
    SCIP_COL** columns = SCIProwGetCols(row);
    const double* values = SCIProwGetVals(row);
    for (int k = 0, count = SCIProwGetNNonz(row); k < count; ++k)
      if (const int j = SCIPcolGetLPPos(columns[k]); j >= 0) entries.push_back({j, values[k]});
    const double constant = SCIProwGetConstant(row);
    builder.add_row(from_scip(scip_, SCIProwGetLhs(row)) - constant, entries,
                    from_scip(scip_, SCIProwGetRhs(row)) - constant, SCIProwGetDualsol(row),
                    SCIProwGetAge(row) / lps);
  }
  for (SCIP_VAR* variable : variables_) builder.add_candidate(lp_position(variable));
  return builder.finish();
}

int View::origin(int column) {
  if (origins_.empty())
    for (int j = 0; j < problem_.columns().size(); ++j) origins_[problem_.columns()[j]] = j;
  SCIP_VAR* variable = SCIPcolGetVar(SCIPgetLPCols(scip_)[column]);
  double scale = 1, shift = 0;
  check(SCIPvarGetOrigvarSum(&variable, &scale, &shift));
  const auto found = origins_.find(variable);
  return found != origins_.end() && scale == 1 && shift == 0 ? found->second : -1;
}

std::vector<BothWays<double>> View::probe(std::span<const int> candidates, int pivots) {
  std::vector<BothWays<double>> gains;
  SCIP_Bool failed = FALSE;
  check(SCIPstartStrongbranch(scip_, FALSE));
  for (int k = 0; k < candidates.size() && !failed; ++k) {
    BothWays<double> child{};
    BothWays<SCIP_Bool> pruned{};
    check(SCIPgetVarStrongbranchFrac(scip_, variable(candidates[k]), pivots, /*idempotent=*/TRUE, &child[0],
                                     &child[1], nullptr, nullptr, &pruned[0], &pruned[1], nullptr, nullptr,
                                     &failed));
    for (const bool up : {false, true})
      child[up] = pruned[up] || child[up] >= cutoff ? infinity : std::max(0.0, child[up] - objective);
    gains.push_back(child);
  }
  check(SCIPendStrongbranch(scip_));
  if (failed) gains.clear();
  return gains;
}

}  // namespace dejamip::scip
