#pragma once
#include <cstdint>
#include <numeric>
#include <random>
#include <span>
#include <utility>
#include <vector>

namespace dejamip::generators {

/// Random draws that are the same everywhere: the standard fixes its engines' output, but not its
/// distributions'.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// From 0 to count - 1.
  int index(std::size_t count) { return static_cast<int>(engine_() % count); }
  /// Both ends are included.
  int integer(int low, int high) { return low + index(high - low + 1); }
  double real(double low = 0, double high = 1) {
    return low + (high - low) * (static_cast<double>(engine_() >> 11) * 0x1p-53);
  }

  /// An index drawn in proportion to `weights`, of which one at least is positive.
  int weighted(std::span<const double> weights) {
    double rest = real(0, std::accumulate(weights.begin(), weights.end(), 0.0));
    int choice = 0;
    for (int i = 0; i < std::ssize(weights) && rest >= 0; ++i) {
      if (weights[i] > 0) choice = i;
      rest -= weights[i];
    }
    return choice;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace dejamip::generators
