#include "families/generators.hpp"

namespace dejamip::generators {

/// Capacitated vehicle routing with arcs for each vehicle. Loads that grow along a route rule out subtours
/// (Miller, Tucker and Zemlin 1960). Stop 1 is the depot.
Model routing(Size size, Random& random) {
  const int customers = size[0], vehicles = size[1], stops = customers + 1;
  require_at_most_limit(6.0 * stops * stops * vehicles);
  std::vector<Point> places{Point(random)};
  std::vector<int> demands{0};
  for (int i = 0; i < customers; ++i) {
    places.emplace_back(random);
    demands.push_back(random.integer(5, 25));
  }
  const int total = std::accumulate(demands.begin(), demands.end(), 0);
  const double capacity = capacity_for(demands, vehicles, 5 * total / (4 * vehicles));

  Model model;
  std::vector<std::vector<Entry>> visitors(stops);
  for (int k = 0; k < vehicles; ++k) {
    std::vector<std::vector<Entry>> in(stops), out(stops);
    std::vector<Entry> cargo;
    std::vector<int> load(stops);
    for (int i = 0; i < stops; ++i) {
      const int visit = add_binary(model, 0, label("visit", {i, k}));
      in[i] = out[i] = {{visit, -1}};
      visitors[i].push_back({visit, 1});
      cargo.push_back({visit, i == 0 ? -capacity : demands[i]});
      if (i > 0)
        load[i] = model.add_column(0, demands[i], capacity, ColumnType::continuous, label("load", {i, k}));
    }
    for (int i = 0; i < stops; ++i)
      for (int j = 0; j < stops; ++j) {
        if (i == j) continue;
        const int arc =
            add_binary(model, std::round(100 * places[i].distance(places[j])), label("drive", {i, j, k}));
        out[i].push_back({arc, 1});
        in[j].push_back({arc, 1});
        if (i > 0 && j > 0)
          add_row(model, -infinity, {{load[i], 1}, {load[j], -1}, {arc, capacity}}, capacity - demands[j],
                  label("order", {i, j, k}));
      }
    for (int i = 0; i < stops; ++i) {
      add_row(model, 0, std::move(in[i]), 0, label("arrive", {i, k}));
      add_row(model, 0, std::move(out[i]), 0, label("leave", {i, k}));
    }
    add_row(model, -infinity, std::move(cargo), 0, label("capacity", {k}));
  }
  for (int i = 1; i < stops; ++i) add_row(model, 1, std::move(visitors[i]), 1, label("customer", {i}));
  return model;
}

}  // namespace dejamip::generators
