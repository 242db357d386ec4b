#pragma once
#include <optional>
#include <vector>

#include "dejamip/model.hpp"

namespace dejamip::blocks {

/// A block of bounded integers whose rows only ever forbid taking more: a knapsack, a stable set, or both.
/// Column j stands for an amount of item j: its distance from `origin[j]`, downwards if it is `flipped`. So a
/// binary that opens a bin becomes the item "closed", which fills it.
struct Packing {
  struct Resource {
    std::vector<double> weights;  ///< By item; none is negative.
    double capacity;
  };

  std::vector<double> origin;
  std::vector<bool> flipped;
  std::vector<double> most;  ///< The largest amount that fits.
  std::vector<Resource> resources;
  /// For each item, those that cannot be taken with it. Empty if there are no conflicts at all.
  std::vector<std::vector<int>> conflicts;
  /// A binary column without which all the others are zero, or -1.
  int gate = -1;
};

/// Nothing if `block` is no packing, or has more items or resources than a direct search suits.
[[nodiscard]] std::optional<Packing> as_packing(const Model& block);

}  // namespace dejamip::blocks
