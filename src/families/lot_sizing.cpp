#include <algorithm>

#include "families/generators.hpp"

namespace dejamip::generators {
namespace {

struct Item {
  double setup_time, setup_cost, holding_cost;
  std::vector<double> demand;

  Item(int periods, Random& random)
      : setup_time(random.integer(10, 50)),
        setup_cost(random.integer(200, 1000)),
        holding_cost(random.integer(1, 5)),
        demand(periods) {
    for (double& amount : demand) amount = random.integer(0, 180);
  }
};

/// The mean load of making each period's demand in that period. A period that would need more gets more,
/// unless earlier ones have room to make the excess ahead, so there is always a plan.
std::vector<double> capacities(std::span<const Item> items, int periods) {
  std::vector<double> load(periods);
  double setups = 0;
  for (const Item& item : items) {
    setups += item.setup_time;
    for (int t = 0; t < periods; ++t) load[t] += item.demand[t];
  }
  const double usual = std::ceil(std::accumulate(load.begin(), load.end(), 0.0) / periods);
  std::vector<double> capacity(periods);
  double room = 0;
  for (int t = 0; t < periods; ++t) {
    const double production = std::max(usual, load[t] - room);
    room += production - load[t];
    capacity[t] = production + setups;
  }
  return capacity;
}

}  // namespace

/// Several items share one machine, with setup times and costs, after Trigeiro, Thomas and McClain (1989).
Model lot_sizing(Size size, Random& random) {
  const int item_count = size[0], periods = size[1];
  require_at_most_limit(7.0 * item_count * periods);
  std::vector<Item> items;
  items.reserve(item_count);
  for (int i = 0; i < item_count; ++i) items.emplace_back(periods, random);
  const std::vector<double> capacity = capacities(items, periods);

  Model model;
  std::vector<std::vector<Entry>> machine_time(periods);
  for (int i = 0; i < item_count; ++i) {
    const Item& item = items[i];
    double demand_to_come = std::accumulate(item.demand.begin(), item.demand.end(), 0.0);
    int earlier_stock = -1;
    for (int t = 0; t < periods; ++t) {
      const int setup = add_binary(model, item.setup_cost, label("setup", {i, t}));
      const int make = add_continuous(model, 0, infinity, label("make", {i, t}));
      const int stock = add_continuous(model, item.holding_cost, infinity, label("stock", {i, t}));
      std::vector<Entry> balance{{make, 1}, {stock, -1}};
      if (t > 0) balance.push_back({earlier_stock, 1});
      add_row(model, item.demand[t], std::move(balance), item.demand[t], label("balance", {i, t}));
      const double largest_lot = std::min(demand_to_come, capacity[t] - item.setup_time);
      add_row(model, -infinity, {{setup, -largest_lot}, {make, 1}}, 0, label("needs_setup", {i, t}));
      machine_time[t].insert(machine_time[t].end(), {{setup, item.setup_time}, {make, 1}});
      demand_to_come -= item.demand[t];
      earlier_stock = stock;
    }
  }
  for (int t = 0; t < periods; ++t)
    add_row(model, -infinity, std::move(machine_time[t]), capacity[t], label("capacity", {t}));
  return model;
}

}  // namespace dejamip::generators
