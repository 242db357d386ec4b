#pragma once
#include <ATen/core/Tensor.h>

#include "nn/lesson.hpp"

namespace dejamip::nn {

/// An example's labels on a device. docs/networks.md has the formulas of their loss.
class Labels {
 public:
  Labels(const Example& example, const std::vector<float>& coverages, at::Device device);

  /// `logits` has a row for each of the example's targets.
  [[nodiscard]] at::Tensor loss(const at::Tensor& logits) const;

 private:
  [[nodiscard]] at::Tensor choice_loss(const at::Tensor& logits) const;
  [[nodiscard]] at::Tensor selective_loss(const at::Tensor& heads, const at::Tensor& entropies) const;

  /// Each has a row for each prediction, or one row, so that libtorch's loops run along the graph's columns.
  at::Tensor targets_, weights_;  ///< Without the choice. The weights add up to one.
  at::Tensor column_weights_;
  at::Tensor labelled_;  ///< Equal shares of one, on the columns with a label.
  at::Tensor coverages_;
  /// Each candidate's node and its weighted target, and each node's weight. Undefined with no choices.
  at::Tensor node_, choice_targets_, node_weights_;
};

}  // namespace dejamip::nn
