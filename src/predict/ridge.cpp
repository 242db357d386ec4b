#include "predict/ridge.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>

namespace dejamip::predict {
namespace {

/// A group's variance over the noise's.
constexpr std::array strengths{0.0, 0.1, 1.0, 10.0, 1e2, 1e3, 1e5};
/// The prior variance of the constant, in the same units.
constexpr double free_constant = 1e6;

struct Solution {
  Vector duals, left_out;  ///< The latter are the sizes of the errors, each with its example left out.
};

Solution solve_kernel(std::span<const Matrix> kernels, const Vector& strength, const Vector& targets) {
  const Matrix identity = Matrix::Identity(targets.size(), targets.size());
  Matrix system = identity.array() + free_constant;
  for (int g = 0; g < kernels.size(); ++g) system += strength[g] * kernels[g];
  const Matrix inverse = system.llt().solve(identity);
  const Vector duals = inverse * targets;
  return {duals, duals.cwiseQuotient(inverse.diagonal()).cwiseAbs()};
}

}  // namespace

Regression regress(const Matrix& features, std::span<const Eigen::Index> groups, const Vector& targets) {
  const Eigen::Index count = targets.size();
  const Vector mean = features.rowwise().mean(), centred = targets.array() - targets.mean();
  Vector scale = inverse_deviations(features);
  std::vector<Matrix> kernels;
  Eigen::Index first = 0;
  for (const Eigen::Index size : groups) {
    auto own = scale.segment(first, size);
    own /= std::sqrt(std::max<double>(1, (own.array() > 0).count()));
    const Matrix z =
        own.asDiagonal() * (features.middleRows(first, size).colwise() - mean.segment(first, size));
    kernels.emplace_back(z.transpose() * z);
    first += size;
  }

  Vector strength = Vector::Zero(std::ssize(groups));
  Solution best = solve_kernel(kernels, strength, centred);
  for (int step = 0; step < 2 * groups.size(); ++step)
    for (const double value : strengths) {
      Vector trial = strength;
      trial[step % trial.size()] = value;
      if (Solution next = solve_kernel(kernels, trial, centred);
          next.left_out.norm() < 0.98 * best.left_out.norm()) {
        best = std::move(next);
        strength = trial;
      }
    }

  Vector weights = scale.cwiseAbs2().cwiseProduct((features.colwise() - mean) * best.duals);
  first = 0;
  for (int g = 0; g < groups.size(); first += groups[g++]) weights.segment(first, groups[g]) *= strength[g];
  // The jackknife's interval, widened since the same errors chose the strengths.
  std::sort(best.left_out.begin(), best.left_out.end());
  const double margin = best.left_out[(9 * (count + 1) + 9) / 10 - 1] * (1 + 3.0 / count);
  return {weights, targets.mean() + free_constant * best.duals.sum() - weights.dot(mean), margin};
}

}  // namespace dejamip::predict
