#pragma once
#include "nn/forest.hpp"

namespace dejamip::nn {

/// Grows the trees with XGBoost, on one thread, so equal lessons give equal forests. `predictions`, if given,
/// gets XGBoost's own probability for each row.
[[nodiscard]] Forest grow(const ForestLesson& lesson, std::vector<float>* predictions = nullptr);

}  // namespace dejamip::nn
