#pragma once
#include <Eigen/Cholesky>

#include "cutting/layers/split.hpp"

namespace dejamip::cuts {

/// The cut-generating problem with a weighted 2-norm, as a function that can be differentiated.
///
/// Minimising c.y over the cone with sum d y^2 <= 1 gives the same ray as minimising c.y + sum d y^2 / 2.
/// That has the solution y = max(0, E'l - c) / d, where the duals l make E y = 0, and Newton's method finds
/// them. With the 1-norm the problem would be an LP, whose cut a small change of d does not move.
class GeneratingProblem {
 public:
  /// `log_weights` has one for each multiplier. A row's weight is its squared length times the exponential of
  /// that.
  GeneratingProblem(const Inequalities& inequalities, int column, std::span<const double> log_weights);

  /// Nothing if no cut is violated.
  [[nodiscard]] const std::optional<SplitMultipliers>& solution() const { return solution_; }

  struct Gradient {
    std::vector<double> log_weights, slacks;
    double fraction;
    Eigen::MatrixXd rows;  ///< A column for each inequality in the range that was asked for.
  };
  /// From a loss's derivative by each multiplier, through the optimality conditions on the positive ones.
  [[nodiscard]] Gradient backward(const Inequalities& inequalities, std::span<const double> by_multiplier,
                                  int first_row, int end_row) const;

 private:
  /// Sets y from the duals, and returns the dual objective, which is to be minimised.
  double evaluate(const Eigen::VectorXd& duals);
  void factorise();

  SparseMatrix cone_;
  std::vector<double> costs_, weights_, y_;
  Eigen::VectorXd duals_;
  Eigen::LLT<Eigen::MatrixXd> curvature_;
  std::optional<SplitMultipliers> solution_;
};

}  // namespace dejamip::cuts
