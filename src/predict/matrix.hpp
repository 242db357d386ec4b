#pragma once
#include <Eigen/Core>

#include "policy/policy.hpp"

namespace dejamip::predict {

/// Examples are columns.
using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

[[nodiscard]] inline Tensor to_tensor(const Matrix& matrix) {
  return {{static_cast<std::size_t>(matrix.cols()), static_cast<std::size_t>(matrix.rows())},
          {matrix.data(), matrix.data() + matrix.size()}};
}

/// For each row, one over its standard deviation; zero for a constant one.
[[nodiscard]] inline Vector inverse_deviations(const Matrix& values) {
  const Vector mean = values.rowwise().mean();
  const Eigen::ArrayXd deviation = (values.colwise() - mean).array().square().rowwise().mean().sqrt();
  return (deviation > 1e-12 * mean.array().abs()).select(deviation.inverse(), 0);
}

}  // namespace dejamip::predict
