#pragma once
#include <span>
#include <string>

namespace dejamip {

/// An SVG of a bound after each step, with the best so far, and level lines for the LP and for classical
/// Gomory rounds. Steps whose bound is not finite are left out. Higher is better unless `maximize`.
[[nodiscard]] std::string plot_bounds(std::span<const double> steps, double lp, double gomory, bool maximize);

}  // namespace dejamip
