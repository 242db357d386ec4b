#pragma once
#include "fit/student.hpp"

namespace dejamip::nn {

/// The whole fit. Its first part runs at the full rate and keeps a few examples aside. The weights that did
/// best on those then go on, with all examples, at a rate that falls to zero.
/// Throws as `check` does, and std::runtime_error if the weights do not stay finite.
[[nodiscard]] Network teach(const Lesson& lesson, Device device);

}  // namespace dejamip::nn
