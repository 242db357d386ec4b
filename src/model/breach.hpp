#pragma once
#include <algorithm>
#include <cmath>

#include "dejamip/model.hpp"

namespace dejamip {

/// How far `value` lies outside its sides, relative to max(1, |side|). Infinite if it is not finite.
[[nodiscard]] inline double breach(double lower, double value, double upper) {
  if (!std::isfinite(value)) return infinity;
  const double side = value < lower ? lower : value > upper ? upper : value;
  return std::isfinite(side) ? std::abs(value - side) / std::max(1.0, std::abs(side)) : infinity;
}

}  // namespace dejamip
