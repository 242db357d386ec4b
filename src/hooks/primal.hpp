#pragma once
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "hooks/meter.hpp"
#include "model/range.hpp"
#include "model/relaxation.hpp"

namespace dejamip {

/// Ranges for some integer columns. The core imposes them, searches the rest, and takes only solutions back.
struct Neighbourhood {
  /// Surest first. Each is propagated, and one that contradicts those before it is left out.
  std::vector<Range> ranges;
  std::int64_t node_limit = 1000;
  /// If positive, the binary columns are not fixed: up to this many may leave their ranges.
  int radius = 0;
};

/// A guess at a good solution, and the searches that it suggests.
struct Dive {
  std::vector<Neighbourhood> neighbourhoods;  ///< Smallest first.
  std::vector<double> expected;               ///< Empty, or a value for each column.
};

struct Diver {
  /// Asked once with no relaxation, which costs no LP, and once with the root's if `wants_relaxation`.
  std::function<Dive(const Relaxation&)> propose;
  bool wants_relaxation = false;
  double work = 0;  ///< For each sub-MIP.
  std::shared_ptr<Meter> meter;
};

/// How one way of choosing neighbourhoods has done.
struct ArmRecord {
  double size = 0;  ///< The share of the columns that it set free in the end.
  double gains = 0, seconds = 0;
};
using ArmRecords = std::map<std::string, ArmRecord, std::less<>>;

/// Large-neighbourhood search around the incumbent, beside the search for a proof.
struct Improvement {
  double share = 0;  ///< Of the time, and more while it gains. At zero there is no such search.
  double work = 0;   ///< For each of the first sub-MIPs.
  ArmRecords past;   ///< In other solves of the family.
  /// One more arm, if set: from the latest solutions, newest first, each column's chance of having to change.
  std::function<std::vector<double>(const Relaxation&, std::span<const std::vector<double>>)> predict;
  /// Gives local branching a large part of the time.
  bool demonstrates = false;
  /// Told of each gain by local branching: the latest solutions, beginning with the one that it found.
  std::function<void(std::span<const std::vector<double>>)> on_demonstration;
  std::function<void(const ArmRecords&)> on_end;
  std::shared_ptr<Meter> meter;
};

/// Rows that stay out of the search until a point violates them.
struct LazyRows {
  std::vector<int> rows;
  /// Whether the relaxation is solved first, to bring in the rows that it needs.
  bool screened = false;
  std::shared_ptr<Meter> meter;
};

/// Advice that the core follows, whichever engine runs. None of it can change the answer.
struct PrimalHooks {
  /// Whole points, which need not be feasible. The core checks, repairs and completes them.
  std::vector<std::vector<double>> starts;
  std::vector<Neighbourhood> neighbourhoods;  ///< Searched in order, before the engine runs.
  Diver diver;
  Improvement improvement;
  LazyRows lazy;
};

}  // namespace dejamip
