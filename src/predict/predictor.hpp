#pragma once
#include <string>
#include <vector>

#include "predict/matrix.hpp"

namespace dejamip::predict {

inline constexpr std::string_view predictor_part = "predictor";

/// From features f to costs: output [z; max(0, hidden z)], where z = [(f - mean) * scale; 1].
/// With no hidden unit it is linear.
struct Predictor {
  std::vector<std::string> features, variables;
  Vector mean, scale;
  Matrix hidden, output;

  [[nodiscard]] Matrix standardised(const Matrix& values) const;
  /// What `output` is applied to.
  [[nodiscard]] Matrix activations(const Matrix& standardised) const;
  [[nodiscard]] Matrix costs(const Matrix& values) const {
    return output * activations(standardised(values));
  }

  [[nodiscard]] Part to_part() const;
  /// Throws InputError for a part that it cannot read.
  [[nodiscard]] static Predictor from_part(const Part& part);
};

}  // namespace dejamip::predict
