#include <algorithm>

#include "families/generators.hpp"

namespace dejamip::generators {
namespace {

constexpr int affinity = 4;

/// Each node's neighbours, in rising order.
using Graph = std::vector<std::vector<int>>;

/// Barabasi-Albert: after a first star, each node joins `affinity` earlier ones, drawn in proportion to
/// degree.
Graph preferential_attachment(int nodes, Random& random) {
  Graph graph(nodes);
  std::vector<int> edge_ends;
  for (int node = affinity; node < nodes; ++node) {
    std::vector<int>& neighbours = graph[node];
    while (neighbours.size() < affinity) {
      const int other =
          node == affinity ? static_cast<int>(neighbours.size()) : edge_ends[random.index(edge_ends.size())];
      if (std::ranges::find(neighbours, other) == neighbours.end()) neighbours.push_back(other);
    }
    std::ranges::sort(neighbours);
    for (const int other : neighbours) {
      graph[other].push_back(node);
      edge_ends.insert(edge_ends.end(), {other, node});
    }
  }
  return graph;
}

std::vector<int> by_falling_degree(std::vector<int> nodes, const Graph& graph) {
  std::ranges::stable_sort(nodes, std::greater{}, [&](int node) { return graph[node].size(); });
  return nodes;
}

}  // namespace

/// One row for each clique of a greedy partition, and one for each edge between two cliques.
Model independent_set(Size size, Random& random) {
  const int nodes = size[0];
  require(nodes > affinity, "the graph has five nodes or more");
  require_at_most_limit(2.0 * affinity * nodes);
  const Graph graph = preferential_attachment(nodes, random);

  Model model{.maximize = true};
  std::vector<int> all(nodes), centre_of(nodes, -1);
  for (int node = 0; node < nodes; ++node) all[node] = add_binary(model, 1, label("node", {node}));
  for (const int centre : by_falling_degree(all, graph)) {
    if (centre_of[centre] >= 0) continue;
    centre_of[centre] = centre;
    std::vector<Entry> clique{{centre, 1}};
    for (const int node : by_falling_degree(graph[centre], graph)) {
      const auto is_adjacent = [&](const Entry& member) {
        return std::ranges::binary_search(graph[node], member.index);
      };
      if (centre_of[node] >= 0 || !std::ranges::all_of(clique, is_adjacent)) continue;
      centre_of[node] = centre;
      clique.push_back({node, 1});
    }
    if (clique.size() > 1) add_row(model, -infinity, std::move(clique), 1, label("clique", {centre}));
  }
  for (int node = 0; node < nodes; ++node)
    for (const int other : graph[node])
      if (node < other && centre_of[node] != centre_of[other])
        add_row(model, -infinity, {{node, 1}, {other, 1}}, 1, label("edge", {node, other}));
  return model;
}

}  // namespace dejamip::generators
