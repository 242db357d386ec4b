#pragma once
#include <span>
#include <vector>

#include "dejamip/model.hpp"
#include "engines/native/lp/arena.hpp"
#include "engines/native/lp/kernels.hpp"
#include "model/deadline.hpp"

namespace dejamip::native {

inline constexpr double operations_per_work = 1e9;

/// What one thread computes with.
struct Workspace {
  Arena arena;
  const Deadline* deadline = nullptr;  ///< Lets a long inversion end early, with part of its basis.
  Kernels kernels = select_kernels();
  /// Counted steps, weighted to about a nanosecond each. Every budget is in these, so that runs repeat.
  double operations = 0;
};

/// A row or a column. One that is full enough for vector instructions to win has a padded dense copy too.
struct Line {
  std::span<const Entry> entries;
  const double* dense = nullptr;
};

[[nodiscard]] constexpr bool is_dense(std::size_t entries, int length) {
  return padded(length) <= 8 * entries + 16;
}

/// Bounds on every column of a problem, padded with zeros.
struct Box {
  const double *lower = nullptr, *upper = nullptr;
};

/// A minimisation laid out for the simplex method, in an arena: integer columns first, rows scaled by powers
/// of two. It is either a root, made from a model, or a restriction of its parent to the columns that are not
/// fixed.
struct Problem {
  int columns = 0, rows = 0, integers = 0;
  int first_cut = 0;  ///< Rows from here on are cuts, which may be dropped.
  std::size_t nonzeros = 0;
  double offset = 0;
  double cost_unit = 1;  ///< A typical cost.
  /// A reduced cost below this counts as zero where a proof would otherwise need an infinite bound.
  double cost_tolerance = 1e-8;
  const double* cost = nullptr;
  Box box;
  const double *row_lower = nullptr, *row_upper = nullptr;
  const Line *row = nullptr, *column = nullptr;

  const Problem* parent = nullptr;
  Box parent_box;  ///< Holds the values of the parent's columns that were left out.
  const int *parent_column = nullptr, *parent_row = nullptr;
  const int *root_column = nullptr, *root_row = nullptr;

  /// A value for each column, extended to the root's columns with the bounds that `side` picks.
  [[nodiscard]] std::vector<double> lift(const double* values, const double* Box::* side = &Box::lower) const;
  /// The same problem on `bounds`, for another engine.
  [[nodiscard]] Model to_model(Box bounds) const;
};

/// Sets the cost unit and tolerance that suit these costs.
void set_cost_scales(Problem& problem, std::span<const double> costs);

/// The power of two by which a root multiplies a row.
[[nodiscard]] double row_scale(std::span<const Entry> row);

/// `model` is a plain minimisation whose integer columns come first, and whose rows from `first_cut` on are
/// cuts.
[[nodiscard]] Problem make_root(const Model& model, int first_cut, Workspace& workspace);

/// Leaves out the columns that `box` fixes and the rows that cannot bind in it. Columns with position >= 0
/// and rows with slot >= 0, which make up a basis, stay. `box` must outlive the result.
[[nodiscard]] Problem restrict_to(const Problem& parent, Box box, const int* position, const int* slot,
                                  Workspace& workspace);

}  // namespace dejamip::native
