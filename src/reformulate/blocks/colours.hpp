#pragma once
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "dejamip/model.hpp"

namespace dejamip::blocks {

/// A hash of what a column or row looks like, whatever its name and place.
using Colour = std::uint64_t;

[[nodiscard]] inline Colour blend(Colour colour, double value) {
  colour = (std::rotl(colour, 23) ^ std::bit_cast<Colour>(value + 0.0)) * 0x9e37'79b9'7f4a'7c15;
  return (colour ^ colour >> 32) * 0xd6e8'feb8'6659'fd93 + 1;
}

struct Colours {
  std::vector<Colour> columns, rows;

  /// From each one's own cost, type, bounds and sides.
  explicit Colours(const Model& model);
  /// Blends each row's columns into its colour, and then each column's rows (Weisfeiler and Leman 1968).
  void refine(const SparseMatrix& matrix, int rounds);
};

/// The indices in order of colour.
[[nodiscard]] std::vector<int> order_by(std::span<const Colour> colours);

}  // namespace dejamip::blocks
