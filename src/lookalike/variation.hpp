#pragma once
#include <filesystem>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "dejamip/model.hpp"

namespace dejamip::lookalike {

using Log = std::function<void(std::string_view line)>;

/// The costs, the lower and upper bounds, the lower and upper sides, the nonzeros row by row, and the
/// objective's constant. A place is an index into these.
[[nodiscard]] std::vector<double> numbers_of(const Model& model);
/// `model` with other numbers. None of the matrix's is zero.
[[nodiscard]] Model with_numbers(Model model, std::span<const double> numbers);

/// One number that differs between the instances, and every place where it stands.
struct Quantity {
  std::vector<double> values;  ///< In each instance.
  std::vector<Entry> places;   ///< Each with 1, or with -1 where it stands negated.
};

/// How some instances of one structure differ.
struct Variation {
  Model newest;                              ///< Gives the structure, the names and all that never varies.
  std::vector<std::filesystem::path> files;  ///< Of the instances, newest first.
  std::vector<Quantity> quantities;

  /// Aligns the newest 50 of `files`, which come oldest first, with the last. What an instance lacks counts
  /// as equal to the newest. One of another structure is reported and left out. Throws InputError if most
  /// are, or if nothing varies.
  [[nodiscard]] static Variation among(std::span<const std::filesystem::path> files, const Log& log);
};

}  // namespace dejamip::lookalike
