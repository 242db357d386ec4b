#pragma once
#include <optional>

#include "engines/decomposition/column.hpp"
#include "reformulate/blocks/dantzig_wolfe.hpp"

namespace dejamip::branch_price {

/// What stays the same throughout a search.
///
/// The master's rows are the model's, then the ties of linking columns, then a convexity row for each group.
/// A *variable* is a column of a group's block or of the master itself, which counts as one more group of one
/// copy. Its *total* is the sum over the copies.
class Formulation {
 public:
  Formulation(const Model& model, blocks::DantzigWolfe split);

  const Model& model;
  const blocks::DantzigWolfe parts;
  const int groups;       ///< Also the number of the master's own group.
  const int shared_rows;  ///< Those before the convexity rows.

  std::vector<int> first_variable;  ///< Of each group, and one past the last.
  std::vector<int> copies;          ///< Of each group.
  std::vector<int> group_of;        ///< This and the next three are by variable.
  std::vector<double> cost;
  std::vector<bool> integer;
  /// Those that at most one copy sets, to 1, in some optimal solution. Ryan and Foster's rule needs that.
  std::vector<bool> once;

  SparseMatrix by_variable, by_row;  ///< The shared rows, over the variables' totals.
  /// The sides that the LP has, convexity rows included.
  std::vector<double> row_lower, row_upper;
  /// Rows of ones whose variables can be lowered at no cost and no harm. Any surplus in them can be dropped,
  /// so the LP takes them as covering rows, whose duals swing less, and the search takes them as equations.
  std::vector<bool> trimmable;
  /// What each column but the empty one costs, if that is the same for all and there is no other cost; or
  /// zero.
  double pattern_cost = 0;

  [[nodiscard]] int variables() const { return first_variable.back(); }
  [[nodiscard]] int rows() const { return shared_rows + groups; }
  [[nodiscard]] const Model& block(int group) const {
    return group == groups ? parts.master : parts.groups[group].block;
  }
  [[nodiscard]] SharedColumn make_column(Pattern pattern) const;

 private:
  void find_trimmable_rows();
  void find_once();
};

}  // namespace dejamip::branch_price
