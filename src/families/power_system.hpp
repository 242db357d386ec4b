#pragma once
#include <array>
#include <span>
#include <vector>

#include "families/grid.hpp"

namespace dejamip::generators {

/// A thermal generator. Power is in MW, and time in hours.
struct Unit {
  double least, most, ramp;
  int least_up, least_down;
  double start_cost;    ///< While it is warm.
  double running_cost;  ///< Of an hour at its least output.
  /// Of a MWh in each third of the range above that; they rise.
  std::array<double, 3> marginal_cost;
  int bus = 0;
};

/// A limit on the flow of a line in one direction.
struct FlowLimit {
  static constexpr int intact = -1;
  int line;
  int lost;  ///< The line that is out, or `intact`.
  int sign;  ///< 1 along the line, -1 against it.
  double rating;
};

/// All that stays the same from day to day. It depends on the two sizes alone.
struct PowerSystem {
  Grid grid;
  std::vector<Unit> units;
  double usual_peak = 0;
  /// Both normal limits of every line, and the limits after an outage that come nearest to binding.
  std::vector<FlowLimit> limits;

  [[nodiscard]] static PowerSystem of_size(int buses, int unit_count);

  /// For each bus, the flow that counts against `limit` when one unit of power enters there.
  [[nodiscard]] std::vector<double> shift_factors(const FlowLimit& limit) const;
};

/// The outputs that meet `load` when units are loaded fully, the cheapest first, with no other limit.
[[nodiscard]] std::vector<double> merit_order_dispatch(std::span<const Unit> units, double load);

}  // namespace dejamip::generators
