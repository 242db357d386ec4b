#include "nn/forest.hpp"

#include <algorithm>
#include <cmath>

namespace dejamip::nn {

double Forest::probability(std::span<const float> features) const {
  double odds = 0;
  for (int at : roots) {
    while (nodes[at].feature >= 0)
      at = features[nodes[at].feature] < nodes[at].value ? nodes[at].below : nodes[at].rest;
    odds += nodes[at].value;
  }
  return 1 / (1 + std::exp(-odds));
}

bool Forest::is_sound(std::size_t features) const {
  const int count = static_cast<int>(nodes.size());
  for (int at = 0; at < count; ++at) {
    const auto [feature, value, below, rest] = nodes[at];
    if (feature >= 0 &&
        (feature >= features || std::min(below, rest) <= at || std::max(below, rest) >= count))
      return false;
  }
  return std::ranges::all_of(roots, [&](int root) { return root >= 0 && root < count; });
}

void ForestLesson::add(std::span<const float> row, bool label, double weight) {
  ++rows.rows;
  rows.columns = static_cast<int>(row.size());
  rows.values.insert(rows.values.end(), row.begin(), row.end());
  labels.push_back(label ? 1 : 0);
  weights.push_back(static_cast<float>(weight));
}

}  // namespace dejamip::nn
