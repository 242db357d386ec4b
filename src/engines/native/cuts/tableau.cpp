#include "engines/native/cuts/searches.hpp"

namespace dejamip::native::cuts {

void search_tableau(Search& search, const SparseMatrix& multipliers) {
  // Short combinations of short rows come first, since they give sparse cuts.
  std::vector<Entry> order;
  for (int k = 0; k < multipliers.size(); ++k) {
    double length = 0;
    for (const Entry& entry : multipliers[k]) length += search.point.model->rows[entry.index].size();
    order.push_back({k, length * (1 + static_cast<double>(search.random() % 100) / 100)});
  }
  std::ranges::stable_sort(order, {}, &Entry::value);
  Methods methods = search.methods;
  methods.best_rounding = true;
  for (const Entry& candidate : order) {
    if (search.spent()) return;
    double largest = 0;
    for (const Entry& entry : multipliers[candidate.index])
      largest = std::max(largest, std::abs(entry.value));
    if (largest > 1e7) continue;
    search.aggregation.clear();
    for (const auto& [row, multiplier] : multipliers[candidate.index])
      if (std::abs(multiplier) > 1e-11 * largest) search.aggregation.add_row(row, multiplier);
    search.aggregation.derive_both_ways(methods);
  }
}

}  // namespace dejamip::native::cuts
