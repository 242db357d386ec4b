#include "predict/predictor.hpp"

#include "policy/reading.hpp"

namespace dejamip::predict {
namespace {

constexpr int version = 1;

/// Names need not be UTF-8, as fields must. Each byte is a number, and a zero ends each name.
Tensor packed(const std::vector<std::string>& names) {
  std::vector<double> bytes;
  for (const std::string& name : names) {
    for (const unsigned char byte : name) bytes.push_back(byte);
    bytes.push_back(0);
  }
  return {{bytes.size()}, bytes};
}

std::vector<std::string> unpacked(const std::vector<double>& bytes) {
  std::vector<std::string> names(1);
  for (const double byte : bytes) {
    require_readable(byte >= 0 && byte < 256);
    if (byte == 0) {
      names.emplace_back();
    } else {
      names.back() += static_cast<char>(static_cast<int>(byte));
    }
  }
  names.pop_back();
  return names;
}

Matrix matrix_in(const Part& part, const std::string& name, std::size_t rows, std::size_t columns) {
  const std::vector<double>& values = finite_values(part, name);
  require_readable(values.size() == rows * columns);
  return Eigen::Map<const Matrix>(values.data(), rows, columns);
}

}  // namespace

Matrix Predictor::standardised(const Matrix& values) const {
  Matrix z = Matrix::Ones(values.rows() + 1, values.cols());
  z.topRows(values.rows()) = scale.asDiagonal() * (values.colwise() - mean);
  return z;
}

Matrix Predictor::activations(const Matrix& standardised) const {
  Matrix all(standardised.rows() + hidden.rows(), standardised.cols());
  all.topRows(standardised.rows()) = standardised;
  all.bottomRows(hidden.rows()) = (hidden * standardised).cwiseMax(0);
  return all;
}

Part Predictor::to_part() const {
  return {.name = std::string(predictor_part),
          .version = version,
          .tensors = {{"features", packed(features)},
                      {"variables", packed(variables)},
                      {"mean", to_tensor(mean)},
                      {"scale", to_tensor(scale)},
                      {"hidden", to_tensor(hidden)},
                      {"output", to_tensor(output)}}};
}

Predictor Predictor::from_part(const Part& part) {
  require_readable(part.version == version);
  Predictor predictor{unpacked(finite_values(part, "features")), unpacked(finite_values(part, "variables"))};
  const std::size_t count = predictor.features.size();
  const std::size_t units = finite_values(part, "hidden").size() / (count + 1);
  predictor.mean = matrix_in(part, "mean", count, 1);
  predictor.scale = matrix_in(part, "scale", count, 1);
  predictor.hidden = matrix_in(part, "hidden", units, count + 1);
  predictor.output = matrix_in(part, "output", predictor.variables.size(), count + 1 + units);
  return predictor;
}

}  // namespace dejamip::predict
