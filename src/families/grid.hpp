#pragma once
#include <optional>
#include <vector>

#include "families/random.hpp"

namespace dejamip::generators {

/// A transmission network in the DC approximation.
struct Grid {
  struct Line {
    int from, to;
    double reactance;
  };
  std::vector<Line> lines;
  std::vector<double> load_share;  ///< Of each bus; they add up to one.
  /// The power transfer distribution factors: [l][b] is the flow on line l when one unit of power enters at
  /// bus b and leaves at all buses in proportion to their load.
  std::vector<std::vector<double>> shift_factors;

  /// Connected and meshed, with about three lines for every two buses.
  Grid(int buses, Random& random);

  /// The line outage distribution factor: the share of the flow of `lost` that moves to `line`. Nothing if
  /// the loss splits the grid.
  [[nodiscard]] std::optional<double> outage_factor(int line, int lost) const;
};

}  // namespace dejamip::generators
