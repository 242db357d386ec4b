#include "solve/learned_cuts.hpp"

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
  for (const cuts::Cut& cut : cuts) model.add_row(cut.lower, cut.entries, infinity);
  return model;
}

}  // namespace dejamip
