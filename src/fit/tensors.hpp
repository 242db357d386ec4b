// Between our arrays and libtorch's.
#pragma once
#include <ATen/core/Tensor.h>
#include <ATen/ops/from_blob.h>

#include "fit/device.hpp"
#include "nn/graph.hpp"

namespace dejamip::nn {

/// Sets libtorch to one thread, and the allocator to keep what is freed.
[[nodiscard]] at::Device prepare(Device device);

/// A flat tensor on the vector's own memory. It must not be written to.
template <class Number>
at::Tensor borrow(const std::vector<Number>& values) {
  return at::from_blob(const_cast<Number*>(values.data()), {std::ssize(values)},
                       c10::CppTypeToScalarType<Number>::value);
}
inline at::Tensor borrow(const Matrix& matrix) {
  return borrow(matrix.values).view({matrix.rows, matrix.columns});
}

inline Matrix matrix_of(const at::Tensor& tensor) {
  const at::Tensor packed = tensor.detach().cpu().contiguous();
  Matrix matrix(packed.size(0), packed.size(1));
  std::copy_n(packed.data_ptr<float>(), matrix.values.size(), matrix.values.begin());
  return matrix;
}

}  // namespace dejamip::nn
