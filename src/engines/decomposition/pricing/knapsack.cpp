#include <algorithm>
#include <cmath>

#include "engines/decomposition/pricing/selection.hpp"

namespace dejamip::branch_price {
namespace {

/// Of all the tables together, and of one row.
constexpr double most_cells = 2e6, most_width = 20'000;

/// to[c] = max(from[c], profit + from[c - weight]), as a loop that the compiler vectorises.
void add_item(double* __restrict to, const double* __restrict from, int width, int weight, double profit) {
  std::copy_n(from, weight, to);
#pragma omp simd
  for (int c = weight; c < width; ++c)
    to[c] = from[c] > profit + from[c - weight] ? from[c] : profit + from[c - weight];
}

class Knapsack {
 public:
  Selection solve(const Items& items, NodeBudget nodes, std::vector<double>* most_with) {
    items_ = &items;
    best_ = {.operations = 40.0 + 3 * items.size()};
    room_ = items.room;
    order_.clear();
    for (int item = 0; item < items.size(); ++item)
      if (items.profit[item] > 0) order_.push_back(item);
    // Conflicts are settled soonest among the items that matter most.
    if (!items.conflicts.empty() || room_.size() > 1)
      std::ranges::stable_sort(order_, std::greater{}, [&](int item) { return items.profit[item]; });
    fill_tables();
    barred_.assign(items.size(), 0);
    nodes.grant(std::ssize(order_));
    nodes_ = &nodes;
    const double limit = promise(0);
    slack_ = 1e-13 * limit;
    search(0, 0);
    best_.bound = nodes.exhausted() ? limit : best_.profit;
    best_.operations += 12.0 * nodes.taken();
    if (most_with != nullptr) {
      most_with->resize(items.size());
      for (int item = 0; item < items.size(); ++item)
        (*most_with)[item] = items.profit[item] + std::min(best_.bound, promise(0, item));
    }
    return std::move(best_);
  }

 private:
  /// Row k holds, for each room, the most that the items from k on can give. Weights are scaled and rounded
  /// down.
  struct Table {
    double scale;
    int width;
    std::vector<double> cells;
  };

  void fill_tables() {
    const std::size_t count = order_.size();
    tables_.resize(room_.size());
    for (std::size_t r = 0; r < room_.size(); ++r) {
      Table& table = tables_[r];
      double total = 0;
      bool whole = true;
      for (const int item : order_) {
        total += items_->weight(item, r);
        whole &= items_->weight(item, r) == std::floor(items_->weight(item, r));
      }
      const double span = std::min(total, room_[r]);
      const double allowed =
          std::min(whole ? most_width : most_width / 10, most_cells / room_.size() / (count + 1));
      table.scale = whole && span <= allowed ? 1 : allowed / std::max(span, 1e-9);
      table.width = 1 + static_cast<int>(span * table.scale + 1e-6);
      table.cells.resize(std::max(table.cells.size(), (count + 1) * table.width));
      double* row = &table.cells[count * table.width];
      std::fill_n(row, table.width, 0.0);
      for (std::size_t k = count; k-- > 0; row -= table.width) {
        const int weight = static_cast<int>(items_->weight(order_[k], r) * table.scale);
        add_item(row - table.width, row, table.width, std::min(weight, table.width),
                 items_->profit[order_[k]]);
      }
      best_.operations += count * (15 + 0.25 * table.width);
    }
  }

  /// A bound on what the items from k on add, in the room that is left once `item`, if any, is in. It is -1
  /// if that does not fit.
  [[nodiscard]] double promise(std::size_t k, int item = -1) const {
    double least = HUGE_VAL;
    for (std::size_t r = 0; r < room_.size(); ++r) {
      const Table& table = tables_[r];
      const double room = item < 0 ? room_[r] : room_[r] - items_->weight(item, r);
      if (room < 0) return -1;
      const int cell = static_cast<int>(std::min(room * table.scale + 1e-6, table.width - 1.0));
      least = std::min(least, table.cells[k * table.width + cell]);
    }
    return least;
  }

  /// Takes the more promising branch first, so with exact tables its first descent is optimal.
  void search(std::size_t k, double profit) {
    if (profit > best_.profit) {
      best_.profit = profit;
      best_.items = chosen_;
    }
    double with = -1;
    while (k < order_.size() && (barred_[order_[k]] > 0 || (with = promise(k + 1, order_[k])) < 0)) ++k;
    if (k == order_.size() || !nodes_->take()) return;
    const int item = order_[k];
    with += profit + items_->profit[item];
    const double without = profit + promise(k + 1);
    for (const bool take : {with >= without, with < without}) {
      if ((take ? with : without) <= best_.profit + slack_) return;
      if (take) place(item, 1);
      search(k + 1, take ? profit + items_->profit[item] : profit);
      if (take) place(item, -1);
    }
  }

  void place(int item, int times) {
    for (std::size_t r = 0; r < room_.size(); ++r) room_[r] -= times * items_->weight(item, r);
    if (!items_->conflicts.empty())
      for (const int other : items_->conflicts[item]) barred_[other] += times;
    if (times > 0) return chosen_.push_back(item);
    chosen_.pop_back();
  }

  const Items* items_ = nullptr;
  std::vector<int> order_, chosen_, barred_;
  std::vector<double> room_;
  std::vector<Table> tables_;
  Selection best_;
  NodeBudget* nodes_ = nullptr;
  double slack_ = 0;
};

}  // namespace

Selection best_knapsack(const Items& items, NodeBudget nodes, std::vector<double>* most_with) {
  thread_local Knapsack knapsack;  // All the blocks share one set of tables, which stays in the cache.
  return knapsack.solve(items, nodes, most_with);
}

}  // namespace dejamip::branch_price
