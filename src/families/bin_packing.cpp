#include <algorithm>

#include "families/generators.hpp"

namespace dejamip::generators {
namespace {

/// Kantorovich's model: a column for each item in each bin, and a binary that opens the bin. Items without
/// `demands` are packed exactly once.
Model fill_bins(const std::vector<int>& weights, const std::vector<int>& demands, int bins, int capacity) {
  Model model;
  std::vector<std::vector<Entry>> placed(weights.size());
  for (int k = 0; k < bins; ++k) {
    std::vector<Entry> load{{add_binary(model, 1, label("use", {k})), -1.0 * capacity}};
    for (int i = 0; i < weights.size(); ++i) {
      const int most = demands.empty() ? 1 : std::min(demands[i], capacity / weights[i]);
      const int put = model.add_column(0, 0, most, ColumnType::integer, label("put", {i, k}));
      load.push_back({put, 1.0 * weights[i]});
      placed[i].push_back({put, 1});
    }
    add_row(model, -infinity, std::move(load), 0, label("capacity", {k}));
  }
  for (int i = 0; i < weights.size(); ++i)
    add_row(model, demands.empty() ? 1 : demands[i], std::move(placed[i]), demands.empty() ? 1 : infinity,
            label("item", {i}));
  return model;
}

}  // namespace

/// Falkenauer's (1996) uniform class: weights from 20 to 100 in bins of 150.
Model bin_packing(Size size, Random& random) {
  constexpr int capacity = 150;
  const int items = size[0];
  require_at_most_limit(1.0 * items * items);
  std::vector<int> weights(items);
  for (int& weight : weights) weight = random.integer(20, 100);
  return fill_bins(weights, {}, std::max<int>(items / 2, first_fit(weights, capacity).size()), capacity);
}

/// Orders of 1 to 10 pieces, each from a tenth to half as wide as a roll of 1000.
Model cutting_stock(Size size, Random& random) {
  constexpr int roll = 1000;
  const int orders = size[0];
  require_at_most_limit(6.0 * orders * orders);
  std::vector<int> widths(orders), demands(orders), pieces;
  for (int i = 0; i < orders; ++i) {
    widths[i] = random.integer(roll / 10, roll / 2);
    demands[i] = random.integer(1, 10);
    pieces.insert(pieces.end(), demands[i], widths[i]);
  }
  return fill_bins(widths, demands, std::max<int>(2 * orders, first_fit(pieces, roll).size()), roll);
}

}  // namespace dejamip::generators
