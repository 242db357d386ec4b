#include <algorithm>
#include <set>

#include "families/generators.hpp"

namespace dejamip::generators {
namespace {

struct Arc {
  int from, to;
  double unit_cost, fixed_cost, capacity;
};

struct Commodity {
  int origin, destination;
  double demand;
};

std::pair<int, int> two_nodes(int nodes, Random& random) {
  const int first = random.index(nodes);
  return {first, (first + random.integer(1, nodes - 1)) % nodes};
}

/// The first arcs are the ring 0, 1, ..., 0, so that every node reaches every other.
std::vector<Arc> random_arcs(int nodes, int count, double total_demand, Random& random) {
  std::vector<Arc> arcs;
  std::set<std::pair<int, int>> taken;
  while (std::ssize(arcs) < count) {
    const int k = static_cast<int>(arcs.size());
    const auto [from, to] = k < nodes ? std::pair{k, (k + 1) % nodes} : two_nodes(nodes, random);
    if (!taken.emplace(from, to).second) continue;
    const double unit_cost = random.integer(5, 15);
    const double fixed_cost = random.integer(200, 600);
    arcs.push_back({from, to, unit_cost, fixed_cost, std::ceil(total_demand * random.real(0.1, 0.25))});
  }
  return arcs;
}

/// Sends each commodity along a path of fewest arcs, and widens the arcs that this overloads.
void make_feasible(int nodes, std::span<Arc> arcs, std::span<const Commodity> commodities) {
  std::vector<std::vector<int>> leaving(nodes);
  for (int a = 0; a < std::ssize(arcs); ++a) leaving[arcs[a].from].push_back(a);
  std::vector<double> load(arcs.size());
  for (const auto& [origin, destination, demand] : commodities) {
    std::vector<int> reached_by(nodes, -1), queue{origin};
    for (std::size_t k = 0; reached_by[destination] < 0; ++k)
      for (const int a : leaving[queue[k]])
        if (arcs[a].to != origin && reached_by[arcs[a].to] < 0) {
          reached_by[arcs[a].to] = a;
          queue.push_back(arcs[a].to);
        }
    for (int a = reached_by[destination]; a >= 0; a = reached_by[arcs[a].from]) {
      load[a] += demand;
      arcs[a].capacity = std::max(arcs[a].capacity, load[a]);
    }
  }
}

}  // namespace

/// The aggregated arc formulation: a balance row for each node and commodity, and one capacity row for each
/// arc.
Model network_design(Size size, Random& random) {
  const int nodes = size[0], arc_count = size[1], commodity_count = size[2];
  require(nodes >= 2 && arc_count >= nodes && arc_count <= nodes * (nodes - 1.0),
          "n nodes, two or more, take from n to n (n - 1) arcs");
  require_at_most_limit(3.0 * arc_count * commodity_count);

  std::vector<Commodity> commodities;
  double total_demand = 0;
  for (int k = 0; k < commodity_count; ++k) {
    const auto [origin, destination] = two_nodes(nodes, random);
    commodities.push_back({origin, destination, static_cast<double>(random.integer(5, 25))});
    total_demand += commodities.back().demand;
  }
  std::vector<Arc> arcs = random_arcs(nodes, arc_count, total_demand, random);
  make_feasible(nodes, arcs, commodities);

  Model model;
  std::vector<std::vector<Entry>> loads;
  loads.reserve(arcs.size());
  for (const Arc& arc : arcs)
    loads.push_back({{add_binary(model, arc.fixed_cost, label("build", {arc.from, arc.to})), -arc.capacity}});
  for (int k = 0; k < commodity_count; ++k) {
    const auto& [origin, destination, demand] = commodities[k];
    std::vector<std::vector<Entry>> outflow(nodes);
    for (int a = 0; a < arc_count; ++a) {
      const Arc& arc = arcs[a];
      const int flow = add_continuous(model, arc.unit_cost, infinity, label("flow", {k, arc.from, arc.to}));
      outflow[arc.from].push_back({flow, 1});
      outflow[arc.to].push_back({flow, -1});
      loads[a].push_back({flow, 1});
    }
    for (int node = 0; node < nodes; ++node) {
      const double supply = node == origin ? demand : node == destination ? -demand : 0;
      add_row(model, supply, std::move(outflow[node]), supply, label("balance", {k, node}));
    }
  }
  for (int a = 0; a < arc_count; ++a)
    add_row(model, -infinity, std::move(loads[a]), 0, label("capacity", {arcs[a].from, arcs[a].to}));
  return model;
}

}  // namespace dejamip::generators
