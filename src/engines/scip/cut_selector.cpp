#include "engines/scip/cut_selector.hpp"

#include <algorithm>
#include <set>

namespace dejamip::scip {

CutTraits CutSelector::traits(SCIP_ROW* cut) const {
  const double activity = SCIPgetRowLPActivity(scip_, cut), sign = activity > SCIProwGetRhs(cut) ? 1 : -1;
  CutSums sums;
  for (int k = 0; k < SCIProwGetNNonz(cut); ++k) {
    SCIP_COL* column = SCIProwGetCols(cut)[k];
    const double x = SCIPcolGetPrimsol(column);
    sums.add(sign * SCIProwGetVals(cut)[k], SCIPcolGetObj(column), SCIPcolIsIntegral(column),
             x > SCIPcolGetLb(column) + 1e-6, x < SCIPcolGetUb(column) - 1e-6);
  }
  return traits_of(sums, std::max(1e-9, -SCIPgetRowLPFeasibility(scip_, cut)), SCIPgetObjNorm(scip_));
}

int CutSelector::select(std::span<SCIP_ROW*> cuts, int most) {
  Metered(selection_.meter).count();
  std::vector<std::pair<double, SCIP_ROW*>> ranked;
  ranked.reserve(cuts.size());
  for (SCIP_ROW* cut : cuts) {
    const bool eligible = SCIProwGetNNonz(cut) > 0 && SCIProwGetNNonz(cut) <= selection_.longest;
    ranked.emplace_back(!eligible                ? 0
                        : selection_.has_order() ? selection_.score(traits(cut))
                                                 : SCIPgetCutEfficacy(scip_, nullptr, cut),
                        cut);
  }
  std::ranges::stable_sort(ranked, std::greater{}, [](const auto& each) { return each.first; });
  int kept = 0;
  for (std::size_t k = 0; k < ranked.size(); ++k) {
    const auto [score, cut] = ranked[k];
    cuts[k] = cut;
    const auto parallel = [&](SCIP_ROW* other) {
      return SCIProwGetParallelism(cut, other, 'e') > selection_.greatest_cosine;
    };
    if (score <= 0 || kept >= std::min(most, selection_.per_round) ||
        std::ranges::any_of(cuts.first(kept), parallel))
      continue;
    if (selection_.on_fate) chosen_.push_back({SCIProwGetName(cut), traits(cut)});
    std::swap(cuts[kept++], cuts[k]);
  }
  return kept;
}

void CutSelector::report_fates() {
  if (chosen_.empty() || !SCIPhasCurrentNodeLP(scip_) || SCIPgetLPSolstat(scip_) != SCIP_LPSOLSTAT_OPTIMAL)
    return;
  std::set<std::string> binding;
  for (SCIP_ROW* row : std::span(SCIPgetLPRows(scip_), SCIPgetNLPRows(scip_)))
    if (SCIPgetRowLPFeasibility(scip_, row) < 1e-6) binding.insert(SCIProwGetName(row));
  for (const auto& [name, traits] : chosen_) selection_.on_fate(traits, binding.contains(name));
  chosen_.clear();
}

}  // namespace dejamip::scip
