// A thread takes one channel of some nodes, so that a warp reads a neighbour's channels in one access.
#include <algorithm>
#include <stdexcept>
#include <string>

#include "fit/cuda_kernels.hpp"

namespace dejamip::nn::cuda {
namespace {

/// Calls visit(node, place) for this thread's nodes, where `place` is that of its channel in a matrix.
template <class Visit>
__device__ void for_nodes(const Messages& in, Visit visit) {
  for (size_t node = blockIdx.x * blockDim.y + threadIdx.y; node < in.nodes; node += gridDim.x * blockDim.y)
    visit(node, node * in.width + threadIdx.x);
}

/// Calls visit(value, sender's place, message before ReLU) for each edge of `node`.
template <class Visit>
__device__ void for_edges(const Messages& in, size_t node, Visit visit) {
  const float own = in.own[node * in.width + threadIdx.x], edge = in.edge[threadIdx.x];
  const int end = in.start[node + 1];
#pragma unroll 4
  for (int e = in.start[node]; e < end; ++e) {
    const size_t sender = static_cast<size_t>(__ldg(in.target + e)) * in.width + threadIdx.x;
    const float value = __ldg(in.value + e);
    visit(value, sender, fmaf(value, edge, own) + __ldg(in.sent + sender));
  }
}

__global__ void forward(Messages in, float* sums) {
  for_nodes(in, [&](size_t node, size_t place) {
    float sum = 0;
    for_edges(in, node, [&](float, size_t, float message) { sum += fmaxf(message, 0); });
    sums[place] = in.factor[node] * sum;
  });
}

__global__ void backward(Messages in, const float* gradient, MessageGradients out) {
  float by_edge = 0;
  for_nodes(in, [&](size_t node, size_t place) {
    const float incoming = in.factor[node] * gradient[place];
    float by_own = 0;
    for_edges(in, node, [&](float value, size_t sender, float message) {
      if (message <= 0) return;
      by_own += incoming;
      by_edge += value * incoming;
      atomicAdd(out.sent + sender, incoming);
    });
    out.own[place] = by_own;
  });
  atomicAdd(out.edge + threadIdx.x, by_edge);
}

template <class... Arguments>
void launch(void (*kernel)(Messages, Arguments...), const Messages& messages, Arguments... arguments) {
  constexpr int block_threads = 256, most_blocks = 2048;
  const dim3 block(messages.width, block_threads / messages.width);
  kernel<<<std::min<int>(messages.nodes / block.y + 1, most_blocks), block>>>(messages, arguments...);
  if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess)
    throw std::runtime_error(std::string("CUDA failed: ") + cudaGetErrorString(error));
}

}  // namespace

void sum_messages(const Messages& messages, float* sums) { launch(forward, messages, sums); }

void sum_messages_backward(const Messages& messages, const float* gradient, const MessageGradients& result) {
  launch(backward, messages, gradient, result);
}

}  // namespace dejamip::nn::cuda
