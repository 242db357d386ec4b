#pragma once
#include <algorithm>
#include <vector>

#include "engines/native/cuts/implications.hpp"
#include "engines/native/cuts/separator.hpp"

namespace dejamip::native::cuts {

/// Sums are relaxed by this share of the magnitude of their terms, to cover their rounding errors.
inline constexpr double rounding_error = 1e-14;

/// A column, or the activity of a row, at the point to cut off.
struct Variable {
  double value, lower, upper;
  /// Distances to the nearest bounds, whether simple or variable.
  double below, above;
  /// The nearest variable bounds, if they are no further away than the simple ones.
  const VariableBound *lower_link = nullptr, *upper_link = nullptr;
  bool integer;
  /// The size of the terms that make up its value, to which rounding errors are proportional.
  double magnitude;

  [[nodiscard]] double distance() const { return std::min(below, above); }
  [[nodiscard]] bool binary() const { return integer && lower == 0 && upper == 1; }
  [[nodiscard]] bool nearer_upper() const { return upper - value < value - lower; }
  [[nodiscard]] double nearest_bound() const { return nearer_upper() ? upper : lower; }
};

/// What all separators share in one round. The variables are the columns x, then the row activities r, so
/// that the model is the equations Ax - r = 0 and bounds.
struct Point {
  const Model* model = nullptr;
  int columns = 0;
  std::vector<Variable> variables;
  double operations = 0;  ///< Entries touched in all rounds.

  /// The links hold until `implications` probes again.
  void load(const Relaxation& relaxation, const Implications& implications);
  [[nodiscard]] const Variable& row(int i) const { return variables[columns + i]; }
  [[nodiscard]] const Variable& operator[](int variable) const { return variables[variable]; }
};

}  // namespace dejamip::native::cuts
