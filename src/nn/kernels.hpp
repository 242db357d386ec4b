#pragma once
#include <cstdint>

#include "nn/operands.hpp"

namespace dejamip::nn {

/// The network's arithmetic on the widest vectors that the processor has. Nothing needs to be aligned.
struct Kernels {
  /// (features - means) * factors, cut off at feature_limit. `prenorm` holds the means, then the factors.
  void (*standardise)(const float* features, int rows, int columns, const float* prenorm, float* result);
  void (*multiply)(const Product& product, float* result);
  /// `gradient` where `output` is positive, and else zero.
  void (*relu_backward)(const float* gradient, const float* output, int length, float* result);
  void (*sum_messages)(const Messages& messages, float* sums);
  /// Computes each message again in place of having stored it.
  void (*sum_messages_backward)(const Messages& messages, const float* gradient,
                                const MessageGradients& result);
};

[[nodiscard]] Kernels select_kernels();

/// So many nodes go through the kernels at a time: whole tiles of `multiply`, which stay in the nearest
/// caches.
constexpr int node_block = 96;

/// While it lives, this thread takes denormal numbers as zero. They can cost a hundred cycles each.
class FlushDenormals {
 public:
  FlushDenormals();
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals();

 private:
  std::uint64_t earlier_ = 0;
};

}  // namespace dejamip::nn
