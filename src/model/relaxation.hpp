#pragma once
#include <vector>

namespace dejamip {

/// An optimum of a minimisation's linear relaxation. All three are empty if none is known.
struct Relaxation {
  std::vector<double> x, reduced_costs, duals;

  [[nodiscard]] bool known() const { return !x.empty(); }
};

}  // namespace dejamip
