#pragma once
#include "reformulate/cuts/derivation.hpp"

namespace dejamip::cuts {

/// Every side and bound of a model as a >= row, with its slack at a point.
struct Inequalities {
  Inequalities(const Deriver& deriver, std::span<const double> x);

  SparseMatrix rows;
  std::vector<double> slacks;
  int sides = 0;  ///< They come first, and then the bounds.
  /// Of a side, its number. Of a bound, the same with its column in place of a row.
  std::vector<int> sources;
  std::vector<double> x;

  [[nodiscard]] int size() const { return rows.size(); }
};

/// A point of Balas's cut-generating cone for the split "the column is at most floor(x), or more":
/// multipliers y >= 0 that give the same cut from both sides. With s the slacks and f the column's fractional
/// part,
///   sum (u_r - v_r) (a_r, s_r) = u_0 (e, f) + v_0 (e, f - 1),
/// and the cut's violation is u_0 f - u.s. The entries are u_0, v_0, and then u_r and v_r for each row.
struct SplitMultipliers {
  int column;
  std::vector<double> y;

  [[nodiscard]] double net(int row) const { return y[2 + 2 * row] - y[3 + 2 * row]; }
};

/// The cone's matrix, by columns: the model's columns are its first rows, and the slacks its last.
[[nodiscard]] SparseMatrix cone_of(const Inequalities& inequalities, int column);
/// Minus the violation, in the form that treats both sides alike.
[[nodiscard]] std::vector<double> cone_costs(const Inequalities& inequalities, int column);

/// Advice for the deriver, whose cut is that of the multipliers, strengthened on the other integer columns.
[[nodiscard]] Multipliers to_advice(const Model& model, const Inequalities& inequalities,
                                    const SplitMultipliers& split);

/// The most violated cut under the standard normalisation, that the multipliers add up to 1; or to that with
/// these `weights`.
[[nodiscard]] std::optional<SplitMultipliers> standard_split(const Inequalities& inequalities, int column,
                                                             std::span<const double> weights = {});

/// The cut as the multipliers give it: not strengthened, and not safe from rounding. It is for baselines.
[[nodiscard]] Cut plain_cut(const Inequalities& inequalities, const SplitMultipliers& split);

/// The LP bound after rounds of standard cuts on the most fractional columns.
[[nodiscard]] double standard_bound(const Model& model, int rounds, int cuts, bool strengthened);

}  // namespace dejamip::cuts
