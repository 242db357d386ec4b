#pragma once
#include <algorithm>
#include <limits>
#include <stdexcept>
#include <vector>

namespace dejamip::nn {

inline void require(bool holds, const char* fault) {
  if (!holds) throw std::invalid_argument(fault);
}

/// False if a value is NaN.
template <class Number>
bool all_within(const std::vector<Number>& values, double least, double most) {
  return std::ranges::all_of(values, [=](Number value) { return value >= least && value <= most; });
}

constexpr double largest_float = std::numeric_limits<float>::max();

/// As floats.
template <class Number>
bool all_finite(const std::vector<Number>& values) {
  return all_within(values, -largest_float, largest_float);
}

}  // namespace dejamip::nn
