#pragma once
#include <span>
#include <vector>

#include "engines/restriction.hpp"

namespace dejamip {

/// A part of a model's feasible set, and what may be spent on searching it.
struct SubMip {
  std::vector<Range> ranges;
  /// Values of binary columns, of which at most `radius` may change. Empty for no such row.
  std::vector<Entry> centre;
  int radius = 0;
  std::int64_t nodes = unlimited;
  double work = infinity;
  /// For one of many small searches: it spends less on strong branching.
  bool brief = false;
  /// With more rows than this left, it skips the native engine.
  std::int64_t most_native_rows = unlimited;
  std::span<const double> guide;  ///< A solution that lies in it, if one is known.
};

struct Searched {
  bool exhausted = false;  ///< Nothing in it beats the parent's incumbent now.
  double work = 0;
  int rows_if_stuck = 0;  ///< Its rows, if the native engine did not get past its root.
};

/// Searches with the native engine, and with a peer where that cannot. Offers solutions to `parent`, which
/// sets the deadline, the gap and the seed.
Searched search_sub_mip(const Task& parent, const SubMip& sub_mip);

/// SCIP and HiGHS count no work, so each of their nodes is charged this much.
[[nodiscard]] double work_per_node(const Model& model);

}  // namespace dejamip
