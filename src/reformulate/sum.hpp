#pragma once
#include <cmath>
#include <limits>

namespace dejamip {

inline constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// A sum of products, with a running bound on its rounding error (Higham 2002, section 3.3).
struct Sum {
  double value = 0, error = 0;

  void add(double first, double second) {
    value += first * second;
    error += epsilon * (std::abs(first * second) + std::abs(value));
  }
  [[nodiscard]] double at_least() const { return value - 2 * error; }
};

}  // namespace dejamip
