#pragma once
#include "engines/engine.hpp"

namespace dejamip {

/// The values that a minimisation's objective can take: its offset plus the multiples of a step, or any.
class ObjectiveGrid {
 public:
  explicit ObjectiveGrid(const Model& model);

  /// With an incumbent of value `best`, a node whose bound reaches this holds nothing of interest to `task`.
  [[nodiscard]] double cutoff(const Task& task, double best) const;
  /// The least value that is possible at or above `bound`.
  [[nodiscard]] double round_up(double bound) const;

 private:
  double offset_;
  double step_;  ///< Zero if there is none.
};

}  // namespace dejamip
