#pragma once
#include <random>

#include "engines/native/cuts/aggregation.hpp"
#include "engines/native/cuts/network.hpp"

namespace dejamip::native::cuts {

/// What a search for cuts works with. It offers what it finds to the pool, and stops when it is spent.
struct Search {
  Point& point;
  Pool& pool;
  Aggregation& aggregation;
  std::minstd_rand& random;
  int model_rows;   ///< The rows after these are cuts.
  Methods methods;  ///< For the searches that leave the method open.
  double stop = 0;

  [[nodiscard]] bool spent() const { return point.operations > stop; }
};

/// Gomory mixed-integer cuts: rounds rows of the tableau.
void search_tableau(Search& search, const SparseMatrix& multipliers);
/// Starts from each tight row, and adds rows that eliminate the continuous columns furthest from their
/// bounds.
void search_paths(Search& search);
/// Sums the flow-conservation rows over sets of nodes that the point joins firmly.
void search_cutsets(Search& search, const Network& network);
/// Chvatal-Gomory cuts with multipliers of one half, among them the odd-cycle inequalities.
void search_zero_half(Search& search);
/// Violated implied bounds, simple or variable, and violated conflicts between two literals.
void search_implied_bounds(Search& search, const Implications& implications);
/// Heavy cliques of the conflict graph, extended to maximal ones. It probes, so the point's links lapse.
void search_cliques(Search& search, Implications& implications);

}  // namespace dejamip::native::cuts
