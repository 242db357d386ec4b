#pragma once
#include "engines/decomposition/context.hpp"

namespace dejamip::branch_price {

/// The best duals so far.
struct Centre {
  std::vector<double> duals;  ///< Those of the convexity rows are the blocks' least costs.
  double value = -infinity;   ///< No more than the Lagrangian bound that they give.
};

enum class Ending {
  solved,     ///< The master is at an optimum, and more columns would not tell more.
  pruned,     ///< The bound reaches the cutoff. It is infinite if there is no solution.
  unbounded,  ///< The master has an improving ray.
  stopped,
  failed,  ///< Numerically. The bound still holds.
};

/// Column generation on a subproblem that the master has loaded. It raises `bound` by Lagrangian bounds
/// alone, never by the master's objective before that is proven. Unless `exact`, blocks get short searches
/// only.
///
/// Prices are smoothed towards the centre, by a weight that adapts (Pessoa, Sadykov, Uchoa and Vanderbeck
/// 2018).
[[nodiscard]] Ending generate_columns(Context& context, const Subproblem& subproblem, Centre& centre,
                                      double& bound, bool exact);

}  // namespace dejamip::branch_price
