#include <algorithm>

#include "families/generators.hpp"

namespace dejamip::generators {

/// The assignment model of a random graph's colouring, with as many colours as a greedy one uses.
Model colouring(Size size, Random& random) {
  const int vertices = size[0], percent = size[1];
  require(percent <= 100, "the density is a percentage");
  require_at_most_limit(1.0 * vertices * vertices);
  std::vector<std::pair<int, int>> edges;
  std::vector<int> greedy(vertices), degree(vertices);
  for (int v = 0; v < vertices; ++v) {
    std::vector<bool> near(v + 1);
    for (int u = 0; u < v; ++u) {
      if (random.index(100) >= percent) continue;
      edges.emplace_back(u, v);
      near[greedy[u]] = true;
      ++degree[u];
      ++degree[v];
    }
    while (near[greedy[v]]) ++greedy[v];
  }
  const int colours = 1 + std::ranges::max(greedy);
  require_at_most_limit(3.0 * colours * (edges.size() + vertices));

  Model model;
  std::vector<std::vector<Entry>> choices(vertices);
  for (int k = 0; k < colours; ++k) {
    const int use = add_binary(model, 1, label("use", {k}));
    for (int v = 0; v < vertices; ++v) {
      choices[v].push_back({add_binary(model, 0, label("colour", {v, k})), 1});
      if (degree[v] == 0) add_row(model, -infinity, {{use, -1}, choices[v][k]}, 0, label("alone", {v, k}));
    }
    for (const auto& [u, v] : edges)
      add_row(model, -infinity, {{use, -1}, choices[u][k], choices[v][k]}, 0, label("edge", {u, v, k}));
  }
  for (int v = 0; v < vertices; ++v) add_row(model, 1, std::move(choices[v]), 1, label("vertex", {v}));
  return model;
}

}  // namespace dejamip::generators
