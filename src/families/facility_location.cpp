#include "families/generators.hpp"

namespace dejamip::generators {

/// Cornuejols, Sridharan and Thizy (1991), with five times as much capacity as demand.
Model facility_location(Size size, Random& random) {
  constexpr double capacity_ratio = 5;
  const int customers = size[0], facilities = size[1];
  require_at_most_limit(4.0 * customers * facilities);

  std::vector<Point> homes, sites;
  std::vector<double> demand, capacity;
  for (int i = 0; i < customers; ++i) {
    homes.emplace_back(random);
    demand.push_back(random.integer(5, 35));
  }
  Model model;
  for (int j = 0; j < facilities; ++j) {
    sites.emplace_back(random);
    capacity.push_back(random.integer(10, 160));
    const double building = random.integer(100, 110) * std::sqrt(capacity[j]);
    add_binary(model, std::floor(building) + random.integer(0, 90), label("open", {j}));
  }
  const double total_demand = std::accumulate(demand.begin(), demand.end(), 0.0);
  const double scale = capacity_ratio * total_demand / std::accumulate(capacity.begin(), capacity.end(), 0.0);
  for (double& each : capacity) each = std::max(1.0, std::floor(each * scale));

  const auto serve = [&](int i, int j) { return facilities + i * facilities + j; };
  for (int i = 0; i < customers; ++i) {
    std::vector<Entry> shares(facilities);
    for (int j = 0; j < facilities; ++j)
      shares[j] = {add_continuous(model, rounded(10 * homes[i].distance(sites[j]) * demand[i]), 1,
                                  label("serve", {i, j})),
                   1};
    add_row(model, 1, std::move(shares), infinity, label("demand", {i}));
  }
  std::vector<Entry> opened;
  for (int j = 0; j < facilities; ++j) {
    std::vector<Entry> load{{j, -capacity[j]}};
    for (int i = 0; i < customers; ++i) load.push_back({serve(i, j), demand[i]});
    add_row(model, -infinity, std::move(load), 0, label("capacity", {j}));
    opened.push_back({j, capacity[j]});
  }
  add_row(model, total_demand, std::move(opened), infinity, "total_capacity");
  for (int i = 0; i < customers; ++i)
    for (int j = 0; j < facilities; ++j)
      add_row(model, -infinity, {{j, -1}, {serve(i, j), 1}}, 0, label("needs_open", {i, j}));
  return model;
}

}  // namespace dejamip::generators
