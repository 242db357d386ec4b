#pragma once
#include <optional>
#include <vector>

#include "engines/native/cuts/point.hpp"
#include "engines/native/cuts/sparse_sum.hpp"

namespace dejamip::native::cuts {

/// A multiple of z, the distance of a variable from one of its bounds, so that 0 <= z <= range.
struct Term {
  int variable;
  bool from_upper;
  const VariableBound* link;  ///< The bound, unless it is the simple one.
  double coefficient, value, range;
  double in_cut = 0;  ///< Its coefficient in the cut that is being derived.
};

/// The mixed knapsack inequality: the sum of the terms is at most `capacity`.
struct Knapsack {
  std::vector<Term> integers;
  std::vector<Term> continuous;  ///< Only those with negative coefficients; the others are relaxed away.
  double capacity = 0;
  double integer_magnitude = 0;  ///< Of the integer variables; it multiplies errors in rounded coefficients.

  /// Relaxes sign * equation.v <= error by measuring each variable from its nearest bound. Returns false if a
  /// free variable is in the way, or if no integer is fractional, since then no rounding cuts the point off.
  [[nodiscard]] bool load(const SparseSum& equation, double sign, double error, const Point& point);
  /// Measures an integer of finite range from its other bound.
  void complement(Term& term);
  /// Writes the cut sum(in_cut * z) <= upper over the variables, and returns its right side there.
  [[nodiscard]] double expand(double upper, const Point& point, SparseSum& left) const;

 private:
  /// Returns false if the variable has no bound.
  bool add_continuous(int index, double coefficient, const Variable& variable);
  void shift(double amount);

  SparseSum integer_part_;
  double magnitude_ = 0;  ///< Of all that was moved to the right side; it bounds the rounding error there.
};

/// Each of these sets the terms' `in_cut` to a cut that the point violates, and returns its right side.
/// Complemented mixed-integer rounding: searches for the divisor and the complemented set that cut deepest.
[[nodiscard]] std::optional<double> round_with_best_divisor(Knapsack& knapsack);
/// Mixed-integer rounding of the inequality as it stands.
[[nodiscard]] std::optional<double> round_undivided(Knapsack& knapsack);

/// Minimal covers of the binary terms, with exact sequential up- and down-lifting.
class CoverLifter {
 public:
  [[nodiscard]] std::optional<double> separate(Knapsack& knapsack, double& operations);

 private:
  /// Sorts the binaries by their values, and sets the capacity left when those at one are packed.
  bool classify(Knapsack& knapsack);
  /// Moves a minimal cover to the front of the fractional terms and returns its size, or zero.
  int choose_cover();
  [[nodiscard]] int best_profit(double capacity) const;
  void include(Term& term, int profit, std::size_t table_limit);

  std::vector<Term*> ones_, fractional_, zeros_;
  std::vector<double> least_weight_;  ///< Of a set of included terms with at least this profit.
  double room_ = 0;
};

}  // namespace dejamip::native::cuts
