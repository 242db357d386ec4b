#pragma once
#include <cstdint>
#include <vector>

namespace dejamip::branch_price {

/// Items to take or leave, under capacities and conflicts.
struct Items {
  std::vector<double> profit;
  std::vector<double> room;     ///< Of each resource.
  std::vector<double> weights;  ///< Item by item, one for each resource. Each item fits by itself.
  std::vector<std::vector<int>> conflicts;  ///< Empty, or a list for each item.

  [[nodiscard]] int size() const { return static_cast<int>(profit.size()); }
  [[nodiscard]] double weight(int item, std::size_t resource) const {
    return weights[item * room.size() + resource];
  }
};

struct Selection {
  std::vector<int> items;
  double profit = 0;
  double bound = 0;  ///< No selection has more profit. It equals `profit` unless the search ran out of nodes.
  double operations = 0;
};

/// Dynamic programming over each capacity, which solves a plain knapsack. Its tables bound a depth-first
/// search where there are conflicts, several capacities, or weights that it had to round. `most_with`, if
/// given, gets a bound for each item on the selections that hold it.
[[nodiscard]] Selection best_knapsack(const Items& items, std::int64_t nodes,
                                      std::vector<double>* most_with = nullptr);

/// For items with conflicts alone: branch-and-bound on weighted clique covers (Held, Cook and Sewell 2012).
[[nodiscard]] Selection best_stable_set(const Items& items, std::int64_t nodes);

}  // namespace dejamip::branch_price
