#pragma once
#include <cstdint>
#include <vector>

#include "model/deadline.hpp"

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

/// Counts the nodes of a search, up to a limit or a deadline.
class NodeBudget {
 public:
  NodeBudget(std::int64_t nodes, const Deadline& deadline) : limit_(nodes), deadline_(&deadline) {}

  /// False if there is none left.
  bool take() {
    if (++taken_ % 512 == 0 && deadline_->expired()) limit_ = 0;
    return !exhausted();
  }
  void grant(std::int64_t nodes) { limit_ += nodes; }
  [[nodiscard]] bool exhausted() const { return taken_ > limit_; }
  [[nodiscard]] std::int64_t taken() const { return taken_; }

 private:
  std::int64_t limit_, taken_ = 0;
  const Deadline* deadline_;
};

/// Dynamic programming over each capacity, which solves a plain knapsack. Its tables bound a depth-first
/// search where there are conflicts, several capacities, or weights that it had to round. `most_with`, if
/// given, gets a bound for each item on the selections that hold it.
[[nodiscard]] Selection best_knapsack(const Items& items, NodeBudget nodes,
                                      std::vector<double>* most_with = nullptr);

/// For items with conflicts alone: branch-and-bound on weighted clique covers (Held, Cook and Sewell 2012).
[[nodiscard]] Selection best_stable_set(const Items& items, NodeBudget nodes);

}  // namespace dejamip::branch_price
