#pragma once
#include <algorithm>
#include <cmath>

namespace dejamip {

/// When a bound is near enough to an objective. Values leave out the objective's constant, `offset`;
/// the gap must close both with and without it, or a large constant would make any point look optimal.
struct Gap {
  double relative = 1e-4;
  double absolute = 1e-6;
  double offset = 0;

  /// The largest difference from `objective` that counts as closed.
  [[nodiscard]] double allowance(double objective) const {
    return std::max(absolute, relative * std::min(std::abs(objective), std::abs(objective + offset)));
  }
  [[nodiscard]] bool closed(double objective, double bound) const {
    return std::isfinite(objective) && objective - bound <= allowance(objective);
  }
};

}  // namespace dejamip
