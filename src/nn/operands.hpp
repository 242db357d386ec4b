// What the SIMD and CUDA kernels work on. All matrices are row-major and packed.
#pragma once

namespace dejamip::nn {

/// left * right, where entry (r, k) of the left factor is left[r * row_stride + k * stride], for k < length.
struct Term {
  const float* left = nullptr;
  int row_stride = 0, stride = 1, length = 0;
  const float* right = nullptr;
};

/// The sum of two terms, a bias for each column and an addend, then ReLU if asked. Any part may be absent.
struct Product {
  int rows = 0, columns = 0;
  Term terms[2];
  const float* bias = nullptr;
  const float* addend = nullptr;  ///< May be the result itself.
  bool relu = false;
};

/// For each node t: factor[t] * the sum over its edges e of relu(own[t] + sent[target[e]] + value[e] * edge).
struct Messages {
  int nodes = 0, width = 0;
  const int *start = nullptr, *target = nullptr;
  const float *value = nullptr, *factor = nullptr;
  const float *own = nullptr, *sent = nullptr, *edge = nullptr;
};

/// `own` is overwritten, and `sent` and `edge` are added to.
struct MessageGradients {
  float *own = nullptr, *sent = nullptr, *edge = nullptr;
};

}  // namespace dejamip::nn
