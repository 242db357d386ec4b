#pragma once
#include "nn/graph.hpp"

namespace dejamip::nn {

/// A solved LP, seen from its optimum: minimise price . z over lower <= z <= upper, where z is the change of
/// the rows' activities and then of the columns. So z = 0 is optimal, and the prices are its duals.
struct ParentLp {
  Edges rows;
  std::vector<float> price, lower, upper;
  std::vector<int> candidates;   ///< Columns.
  std::vector<float> fractions;  ///< How far each falls when it is rounded down.

  [[nodiscard]] int row_count() const { return static_cast<int>(rows.start.size()) - 1; }
  [[nodiscard]] int column_count() const { return static_cast<int>(price.size()) - row_count(); }
};

/// The ADMM expert inverts a dense matrix whose side is the lesser of the rows and the columns.
inline constexpr int largest_admm_side = 6000;

struct AdmmRequest {
  std::vector<ParentLp> parents;
  int iterations = 40;
};

/// Estimates, which may lie on either side of the truth: they are labels, and never bounds.
struct AdmmReply {
  /// For each parent, a row for each candidate: the rise of the objective down, and up.
  std::vector<Matrix> gains;
  double seconds = 0;  ///< Without the start of the program.
};

}  // namespace dejamip::nn
