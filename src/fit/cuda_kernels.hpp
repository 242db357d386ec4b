// The counterparts of Kernels' message passing, for pointers into a GPU's memory. They run on the default
// stream, in order with libtorch's operations, and throw std::runtime_error if they cannot be launched.
#pragma once
#include "nn/operands.hpp"

namespace dejamip::nn::cuda {

#ifdef DEJAMIP_CUDA
constexpr bool compiled = true;
#else
constexpr bool compiled = false;
#endif

void sum_messages(const Messages& messages, float* sums);
/// Adds atomically, so the last bits differ from run to run.
void sum_messages_backward(const Messages& messages, const float* gradient, const MessageGradients& result);

}  // namespace dejamip::nn::cuda
