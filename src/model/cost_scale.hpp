#pragma once
#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace dejamip {

/// Of those that are not zero; 1 if all are.
[[nodiscard]] inline double median_size(std::span<const double> values) {
  std::vector<double> sizes;
  for (const double value : values)
    if (value != 0) sizes.push_back(std::abs(value));
  if (sizes.empty()) return 1;
  const auto median = sizes.begin() + std::ssize(sizes) / 2;
  std::ranges::nth_element(sizes, median);
  return *median;
}

/// The engines' tolerances are partly absolute, so this power of two brings the median cost near a hundred.
[[nodiscard]] inline double cost_scale(std::span<const double> costs) {
  double largest = median_size(costs);
  const int wanted = 7 - std::ilogb(largest);
  for (const double cost : costs) largest = std::max(largest, std::abs(cost));
  return std::ldexp(1.0, std::min(wanted, 40 - std::ilogb(largest)));
}

}  // namespace dejamip
