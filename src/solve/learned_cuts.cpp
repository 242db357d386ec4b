#include "solve/learned_cuts.hpp"

#include <algorithm>
#include <cmath>

#include "cutting/rounds.hpp"

namespace dejamip {

std::vector<cuts::Cut> derive_learned_cuts(const Model& model, std::span<const Cutter> cutters,
                                           const Deadline& deadline) {
  std::vector<cuts::Cut> kept;
  for (const Cutter& cutter : cutters) {
    if (deadline.expired()) break;
    const Metered metered(cutter.meter);
    cuts::Rounds rounds(model, deadline);
    cutter.advise(rounds);
    const Model& cut = rounds.model();
    const bool screened = cut.row_count() > model.row_count() && rounds.is_solved();
    for (int i = model.row_count(); i < cut.row_count(); ++i)
      if (!cut.rows[i].empty() && (!screened || rounds.lp().is_tight(i)))
        kept.push_back({{cut.rows[i].begin(), cut.rows[i].end()}, cut.row_lower[i]});
  }
  return kept;
}

Model with_cuts(Model model, std::span<const cuts::Cut> cuts) {
  for (cuts::Cut cut : cuts) {
    // SCIP and HiGHS drop entries of up to 1e-9. With the largest near 1, none is that small.
    const int shift = -std::ilogb(std::abs(
        std::ranges::max(cut.entries, {}, [](const Entry& entry) { return std::abs(entry.value); }).value));
    for (Entry& entry : cut.entries) entry.value = std::ldexp(entry.value, shift);
    if (const double lower = std::ldexp(cut.lower, shift); std::abs(lower) < 1e15)
      model.add_row(lower, cut.entries, infinity);
  }
  return model;
}

}  // namespace dejamip
