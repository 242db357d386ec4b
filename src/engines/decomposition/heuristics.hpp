#pragma once
#include "engines/decomposition/generation.hpp"

namespace dejamip::branch_price {

/// A subproblem whose master is at its optimum.
struct SolvedNode {
  const Subproblem& subproblem;
  const Master::Snapshot& snapshot;
  const Centre& centre;
  double bound;
};

/// Rounds columns up one after another, and prices anew after each. With `discrepancies`, it goes back and
/// shuns its first choices (Sadykov et al. 2019), until `operations` are spent. It leaves the master on
/// another subproblem.
void dive(Context& context, const SolvedNode& node, int discrepancies, double operations);

/// Solves the master as an integer program over the pool's most promising columns, on the native engine.
void solve_restricted_master(Context& context, const SolvedNode& node, double operations);

}  // namespace dejamip::branch_price
