#pragma once
#include "nn/lesson.hpp"

namespace dejamip::nn {

/// Random weights, with the prenorm measured on the lesson's examples, and outputs that start near the
/// labels' means and the coverages. A feature that never varies has no effect until a later lesson gives it
/// one.
[[nodiscard]] Network first_network(const Lesson& lesson);

}  // namespace dejamip::nn
