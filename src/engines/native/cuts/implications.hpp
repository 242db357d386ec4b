#pragma once
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "dejamip/model.hpp"

namespace dejamip::native::cuts {

/// Distances and violations below this count as zero.
inline constexpr double tolerance = 1e-6;

[[nodiscard]] inline bool is_fractional(double value) {
  return std::abs(value - std::rint(value)) > 100 * tolerance;
}

/// x[column] is at most (or at least) constant + slope * x[control], where `control` is an integer column.
struct VariableBound {
  int column, control;
  double constant, slope;
  bool upper;
};

/// What bound propagation and probing prove about the feasible points of a model.
///
/// Literal 2j stands for x[j] and literal 2j + 1 for -x[j], so that every bound is an upper bound on a
/// literal. A literal of a binary column is true at the greater of its two values.
class Implications {
 public:
  explicit Implications(const Model& model);

  /// Takes over the tighter bounds of `model`, and propagates them.
  void restrict_to(const Model& model);
  /// Propagates both values of a binary column, once, and records what follows.
  void probe(int column);

  [[nodiscard]] double lower(int column) const { return -bound_[2 * column + 1]; }
  [[nodiscard]] double upper(int column) const { return bound_[2 * column]; }
  [[nodiscard]] bool is_binary(int column) const {
    return integer_[column] && lower(column) == 0 && upper(column) == 1;
  }
  /// The literals, in order, that are false when this one is true. Empty until its column is probed.
  [[nodiscard]] std::span<const int> conflicts(int literal) const { return conflicts_[literal]; }
  [[nodiscard]] std::span<const VariableBound> variable_bounds() const { return variable_bounds_; }
  [[nodiscard]] double operations() const { return operations_; }

 private:
  void add_side(std::span<const Entry> row, double sign, double limit);
  void tighten(int literal, double bound);
  /// Each returns false on proving that no point lies within the bounds.
  bool scan(int side);
  bool propagate(double allowance);
  /// Lists the bounds that follow from a true literal, and leaves the state as it was.
  bool suppose(int literal, std::vector<Entry>& implied);
  /// Propagates and makes the outcome permanent.
  void commit();
  void record_variable_bounds(int control);

  SparseMatrix sides_;  ///< Each finite side of a row, as positive multiples of literals <= limit.
  SparseMatrix uses_;   ///< The transpose.
  std::vector<double> limit_;
  /// A side can tighten a bound only if its slack at least activity is below the reach of its widest term.
  std::vector<double> slack_, reach_;
  std::vector<double> bound_;
  std::vector<std::uint8_t> integer_, probed_, queued_;
  std::vector<int> queue_;
  std::vector<Entry> old_bounds_, old_slacks_, if_zero_, if_one_;
  std::vector<double> bound_if_one_;  ///< Infinite between uses.
  bool supposing_ = false;

  std::vector<std::vector<int>> conflicts_;
  std::vector<VariableBound> variable_bounds_;
  double operations_ = 0;
};

}  // namespace dejamip::native::cuts
