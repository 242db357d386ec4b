#pragma once
#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "dejamip/model.hpp"

namespace dejamip::branch_price {

/// A point or a ray of one group's block: its nonzeros, in order of column.
struct Pattern {
  int group;
  bool is_ray = false;
  std::vector<Entry> values;

  [[nodiscard]] double operator[](int column) const {
    const auto found = std::ranges::lower_bound(values, column, {}, &Entry::index);
    return found != values.end() && found->index == column ? found->value : 0;
  }
};

/// A pattern as the master sees it.
struct Column : Pattern {
  double cost;
  std::vector<Entry> entries;  ///< In the model's master rows and the group's convexity row.
  std::uint64_t key;           ///< A hash of the pattern.
};

/// Nodes share their columns, and one that no node or pool holds is freed.
using SharedColumn = std::shared_ptr<const Column>;

struct Share {
  SharedColumn column;
  double weight;
};

/// Sorts the entries, adds up those of one index, and drops what cancels.
inline void add_up(std::vector<Entry>& entries) {
  std::ranges::sort(entries, {}, &Entry::index);
  for (std::size_t k = 1; k < entries.size(); ++k)
    if (entries[k].index == entries[k - 1].index) entries[k].value += std::exchange(entries[k - 1].value, 0);
  std::erase_if(entries, [](const Entry& entry) { return std::abs(entry.value) < 1e-12; });
}

/// How far a value is from the nearest integer.
[[nodiscard]] inline double fractionality(double value) { return std::abs(value - std::round(value)); }
[[nodiscard]] inline bool is_fractional(double value) { return fractionality(value) > 1e-6; }

}  // namespace dejamip::branch_price
