// The network's operations as single nodes of libtorch's autograd. All tensors are packed, and on one device.
#pragma once
#include <ATen/core/Tensor.h>

#include "nn/architecture.hpp"

namespace dejamip::nn {

/// One side's edges, with their values standardised, and what each node's sum is multiplied by.
struct EdgeTensors {
  at::Tensor start, target, value, factor;
};

/// See Messages. Neither pass stores anything for an edge.
[[nodiscard]] at::Tensor sum_messages(const EdgeTensors& edges, const at::Tensor& own, const at::Tensor& sent,
                                      const at::Tensor& edge);

[[nodiscard]] at::Tensor apply_dense(const Dense<at::Tensor>& layer, const at::Tensor& weight,
                                     const at::Tensor& bias);

}  // namespace dejamip::nn
