#include <algorithm>
#include <map>

#include "families/generators.hpp"

namespace dejamip::generators {

/// Maximum-weight matching with degree rows alone. Each size has one graph: disjoint odd cycles of heavy
/// edges, without which the LP would mostly be whole, and lighter edges at random. Only the weights vary,
/// each by a fifth about its mean.
Model matching(Size size, Random& random) {
  const int nodes = size[0], edges = size[1];
  require_at_most_limit(2.0 * edges);
  require(edges >= nodes && edges <= nodes * (nodes - 1.0) / 3,
          "give from one edge a node up to two thirds of all pairs");
  Random fixed(std::uint64_t{1} * nodes << 32 | edges);
  std::map<std::pair<int, int>, double> means;
  for (int first = 0, length = 3; first + length <= nodes; first += length, length = 3 + 2 * fixed.index(2))
    for (int k = 0; k < length; ++k)
      means[std::minmax({first + k, first + (k + 1) % length})] = fixed.real(35, 45);
  while (means.size() < edges) {
    const int u = fixed.index(nodes), v = fixed.index(nodes);
    if (u < v) means.try_emplace({u, v}, fixed.real(15, 30));
  }

  Model model{.maximize = true};
  std::vector<std::vector<Entry>> incident(nodes);
  for (const auto& [ends, mean] : means) {
    const int column =
        add_binary(model, rounded(mean * random.real(0.8, 1.2)), label("match", {ends.first, ends.second}));
    for (const int end : {ends.first, ends.second}) incident[end].push_back({column, 1});
  }
  for (int v = 0; v < nodes; ++v)
    if (!incident[v].empty()) add_row(model, -infinity, std::move(incident[v]), 1, label("degree", {v}));
  return model;
}

}  // namespace dejamip::generators
