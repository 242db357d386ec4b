#pragma once
#include <optional>
#include <vector>

#include "dejamip/model.hpp"

namespace dejamip::cuts {

/// The inequality entries.x >= lower. With no entries and a side of zero it says nothing.
struct Cut {
  std::vector<Entry> entries;
  double lower = 0;

  [[nodiscard]] double violation(std::span<const double> x) const { return lower - dot(entries, x); }
  /// The distance of `x` beyond it.
  [[nodiscard]] double efficacy(std::span<const double> x) const;
};

/// A *side* is one of a row's two inequalities, written with >=: the row itself, or its negation.
[[nodiscard]] constexpr int side_of(int row, bool upper) { return 2 * row + (upper ? 1 : 0); }
[[nodiscard]] constexpr int row_of(int side) { return side / 2; }
[[nodiscard]] constexpr double sign_of(int side) { return side % 2 == 0 ? 1 : -1; }

/// Where the rounding function bends. Beyond these, a cut is nearly a sum of rows, and badly scaled.
inline constexpr double least_fraction = 0.01, most_fraction = 0.99;

/// All that advice may say about a cut. Any values give a valid one.
struct Multipliers {
  std::vector<Entry> weights;   ///< By side, of either sign.
  double fraction = 0;          ///< v; zero stands for the fractional part of the combined side.
  std::vector<int> from_upper;  ///< Columns to measure from their upper bound, if they have one.
};

/// The cuts of one layer may weigh those of the layers before, which count as further rows.
using Layers = std::vector<std::vector<Multipliers>>;

/// v floor(a) + min(v, {a}) on an integer column, and max(a, 0) on a continuous one.
[[nodiscard]] double round_coefficient(double a, double fraction, bool integer);
/// The v that `Multipliers::fraction` stands for.
[[nodiscard]] double usable_fraction(double fraction, double combined_side);

/// The one routine that makes a cut of advice.
///
/// With each column measured from a bound, z >= 0, the weights w combine the sides A z >= b into a = w'A. The
/// Gomory mixed-integer cut, in the form that needs no division (Chételat and Lodi 2023), is
///   g(a).z + max(-w, 0).(A z - b) >= g(w.b),
/// where g is round_coefficient() and equations have no second term. It is then divided by v (1 - v), so that
/// the cut of a tableau row is violated by 1. Since g is continuous and never falls, a bound on the rounding
/// error of each sum is added to the left and taken from the right, and the cut holds for every point that
/// meets the rows exactly.
///
/// A column with no bound gets one that a row implies. If there is none, the weights on its rows count as
/// zero.
class Deriver {
 public:
  /// `model` is plain.
  explicit Deriver(Model model);

  /// With the cuts that were appended. Its bounds are whole on integer columns, and include the implied ones.
  [[nodiscard]] const Model& model() const { return model_; }
  /// The right-hand side, if a weight on this side would count.
  [[nodiscard]] std::optional<double> usable(int side) const;
  [[nodiscard]] bool is_equation(int side) const {
    return model_.row_lower[row_of(side)] == model_.row_upper[row_of(side)];
  }
  /// Whether the column is measured from its upper bound, given what the advice asks.
  [[nodiscard]] bool uses_upper(int column, bool asked) const {
    return model_.upper[column] < infinity && (asked || model_.lower[column] == -infinity);
  }

  /// No two of its entries differ by more than a factor of 1e7. It says nothing if the numbers are too large.
  [[nodiscard]] Cut derive(const Multipliers& multipliers) const;
  /// Derives a layer's cuts, and then makes them rows. Past 20 million entries in all, or a billion that were
  /// read, they are empty.
  void append(std::span<const Multipliers> layer);

 private:
  Model model_;
  std::size_t entries_ = 0, effort_ = 0;
  std::vector<bool> holds_free_column_;  ///< By row.
};

}  // namespace dejamip::cuts
