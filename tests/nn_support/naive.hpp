// The formulas of docs/networks.md in double, one edge at a time, sharing no code with the backends.
#pragma once
#include "nn/lesson.hpp"

namespace dejamip::nn {

using Table = std::vector<std::vector<double>>;

[[nodiscard]] Table naive_logits(const Network& network, const Graph& graph);
/// A row for each of the example's candidates.
[[nodiscard]] Table naive_scores(const Network& network, const Example& example);
[[nodiscard]] double naive_choice_loss(const Network& network, const Example& example);
[[nodiscard]] double naive_loss(const Network& network, const Example& example,
                                const std::vector<float>& coverages);

/// Relative to 1 + |expected|. Infinite if the sizes differ or a value is NaN.
[[nodiscard]] double largest_error(const Matrix& found, const Table& expected);

}  // namespace dejamip::nn
