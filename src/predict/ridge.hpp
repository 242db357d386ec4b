#pragma once
#include <span>

#include "predict/matrix.hpp"

namespace dejamip::predict {

/// constant + weights . x
struct Regression {
  Vector weights;
  double constant;
  double margin;  ///< Nine in ten new examples are off by no more.
};

/// Ridge regression on many more features than examples, of which there are nine or more. The features come
/// in runs of the sizes `groups`, and each run gets the penalty that does best with one example left out.
[[nodiscard]] Regression regress(const Matrix& features, std::span<const Eigen::Index> groups,
                                 const Vector& targets);

}  // namespace dejamip::predict
