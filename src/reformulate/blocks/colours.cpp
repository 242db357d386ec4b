#include "reformulate/blocks/colours.hpp"

#include <algorithm>

namespace dejamip::blocks {

Colours::Colours(const Model& model) : columns(model.column_count()), rows(model.row_count()) {
  for (int j = 0; j < model.column_count(); ++j)
    columns[j] = blend(blend(blend(1 + model.is_integer(j), model.cost[j]), model.lower[j]), model.upper[j]);
  for (int i = 0; i < model.row_count(); ++i)
    rows[i] = blend(blend(3, model.row_lower[i]), model.row_upper[i]);
}

void Colours::refine(const SparseMatrix& matrix, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    for (int i = 0; i < matrix.size(); ++i)
      for (const auto& [j, value] : matrix[i]) rows[i] += blend(columns[j], value);
    for (int i = 0; i < matrix.size(); ++i)
      for (const auto& [j, value] : matrix[i]) columns[j] += blend(rows[i], value);
  }
}

std::vector<int> order_by(std::span<const Colour> colours) {
  std::vector<std::pair<Colour, int>> keyed(colours.size());
  for (int k = 0; k < colours.size(); ++k) keyed[k] = {colours[k], k};
  std::ranges::sort(keyed);
  std::vector<int> order(colours.size());
  std::ranges::transform(keyed, order.begin(), &std::pair<Colour, int>::second);
  return order;
}

}  // namespace dejamip::blocks
