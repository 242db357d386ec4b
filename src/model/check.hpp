#pragma once
#include <span>
#include <string>
#include <utility>

#include "dejamip/model.hpp"

namespace dejamip {

/// How far a bound, a row or an integer may be off in a feasible point.
inline constexpr double feasibility_tolerance = 1e-6;

/// The worst breach of the model by a point. Rows and bounds are measured relative to max(1, |side|).
struct Violation {
  enum class Kind { none, bound, integrality, row, set };
  Kind kind = Kind::none;
  int index = -1;  ///< Of the column, row or special ordered set.
  double amount = 0;

  [[nodiscard]] bool acceptable() const { return amount <= feasibility_tolerance; }
  [[nodiscard]] std::string describe(const Model& model) const;
};

/// `x` has a value for every column. One that is not finite breaches its bound by infinity.
[[nodiscard]] Violation worst_violation(const Model& model, std::span<const double> x);

/// A column's lower and upper bound, rounded inwards if it is an integer.
[[nodiscard]] std::pair<double, double> usable_bounds(const Model& model, int column);

/// Moves each integer column of `x` to the nearest integer.
void round_integers(const Model& model, std::span<double> x);

}  // namespace dejamip
