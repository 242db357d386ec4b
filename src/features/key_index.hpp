#pragma once
#include <bit>
#include <span>
#include <vector>

#include "features/layout.hpp"

namespace dejamip {

/// Finds the keys of a layout, which are hashes already, by open addressing. They must outlive it.
class KeyIndex {
 public:
  explicit KeyIndex(std::span<const double> keys)
      : keys_(keys), slots_(std::bit_ceil(2 * keys.size() + 1), Match::absent) {
    for (int k = std::ssize(keys) - 1; k >= 0; --k) slots_[slot_of(keys[k])] = k;
  }

  /// Gives each key that is still absent from `found` the place in `present` that has it, if that is free.
  void pair_up(std::span<const double> present, std::vector<int>& found) const {
    found.resize(keys_.size(), Match::absent);
    std::vector<bool> taken(present.size());
    for (const int j : found)
      if (j != Match::absent) taken[j] = true;
    for (int j = 0; j < std::ssize(present); ++j)
      if (const int k = taken[j] ? Match::absent : slots_[slot_of(present[j])];
          k != Match::absent && found[k] == Match::absent)
        found[k] = j;
  }

 private:
  [[nodiscard]] std::size_t slot_of(double key) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = static_cast<std::uint32_t>(key) & mask;
    while (slots_[slot] != Match::absent && keys_[slots_[slot]] != key) slot = (slot + 1) & mask;
    return slot;
  }

  std::span<const double> keys_;
  std::vector<int> slots_;
};

}  // namespace dejamip
