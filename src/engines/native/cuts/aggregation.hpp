#pragma once
#include "engines/native/cuts/flow_cover.hpp"
#include "engines/native/cuts/knapsack.hpp"
#include "engines/native/cuts/pool.hpp"

namespace dejamip::native::cuts {

/// The ways to turn an inequality into a cut.
struct Methods {
  bool plain_rounding = false, best_rounding = false, knapsack_cover = false, flow_cover = false;
};

/// A combination u'(Ax - r) = 0 of the rows, and the cuts that follow from it. The equation holds for every
/// u, so the separators that choose u can cost time but never a feasible point.
class Aggregation {
 public:
  Aggregation(Point& point, Pool& pool) : point_(point), pool_(pool) {}

  void clear();
  void add_row(int row, double multiplier);
  /// Offers the pool the cuts of sign * equation <= 0, and returns whether it kept any.
  bool derive(double sign, const Methods& methods);
  /// The same for both signs.
  bool derive_both_ways(const Methods& methods);

  [[nodiscard]] const SparseSum& equation() const { return equation_; }

 private:
  Point& point_;
  Pool& pool_;
  SparseSum equation_, left_;
  double error_ = 0;  ///< How far from zero rounding may have left the equation.
  Knapsack knapsack_;
  CoverLifter cover_;
  FlowCover flow_cover_;
};

}  // namespace dejamip::native::cuts
