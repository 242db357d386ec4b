#include "techniques/heuristics/logistic.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace dejamip::heuristics {
namespace {

constexpr std::size_t intercept = feature_names.size(), size = intercept + 1;
constexpr int smallest_class = 8, newton_steps = 10;
constexpr double ridge = 2;
/// Keeps a feature that hardly varied in training from getting a large weight.
constexpr double least_variance = 1e-3;
/// A success and its share of the failures each add about p (1 - p) to the curvature of the loss.
constexpr double curvature_per_success = 0.4;

using Matrix = std::array<Weights, size>;

/// Solves a x = b. The matrix is positive definite, so it needs no pivoting.
Weights solve(Matrix a, Weights b) {
  for (std::size_t k = 0; k < size; ++k)
    for (std::size_t i = 0; i < size; ++i) {
      if (i == k) continue;
      const double factor = a[i][k] / a[k][k];
      for (std::size_t j = k; j < size; ++j) a[i][j] -= factor * a[k][j];
      b[i] -= factor * b[k];
    }
  for (std::size_t k = 0; k < size; ++k) b[k] /= a[k][k];
  return b;
}

/// The matrix P for which d'Pd is the squared length of d, once the features are standardised.
Matrix standard_metric(std::span<const Labelled> runs) {
  Weights mean{};
  for (const Labelled& run : runs)
    for (std::size_t i = 0; i < intercept; ++i) mean[i] += run.features[i] / runs.size();
  mean[intercept] = 1;
  Matrix metric{};
  for (std::size_t i = 0; i < size; ++i)
    for (std::size_t j = 0; j < size; ++j) metric[i][j] = mean[i] * mean[j];
  for (std::size_t i = 0; i < intercept; ++i) {
    metric[i][i] += least_variance;
    for (const Labelled& run : runs) metric[i][i] += std::pow(run.features[i] - mean[i], 2) / runs.size();
  }
  return metric;
}

}  // namespace

double log_odds(const Weights& weights, const Features& features) {
  return std::inner_product(features.begin(), features.end(), weights.begin(), weights[intercept]);
}

Weights fit_logistic(std::span<const Labelled> runs, const Weights& earlier, double earlier_successes) {
  const std::size_t successes = std::ranges::count(runs, true, &Labelled::success);
  const std::size_t rarer = std::min(successes, runs.size() - successes);
  if (rarer < smallest_class) return earlier;
  std::array<double, 2> class_count{};
  for (const Labelled& run : runs) class_count[run.success] += run.count;
  const Matrix metric = standard_metric(runs);
  const double pull = ridge + curvature_per_success * earlier_successes;

  Weights weights{};
  for (int step = 0; step < newton_steps; ++step) {
    Matrix hessian{};
    Weights gradient{};
    for (std::size_t i = 0; i < size; ++i)
      for (std::size_t j = 0; j < size; ++j) {
        hessian[i][j] = pull * metric[i][j];
        gradient[i] += hessian[i][j] * (weights[j] - earlier[j]);
      }
    for (const Labelled& run : runs) {
      // Together the runs of each class count for as much as the rarer class can tell.
      const double weight = rarer * run.count / class_count[run.success];
      const double chance = 1 / (1 + std::exp(-log_odds(weights, run.features)));
      Weights x;
      std::ranges::copy(run.features, x.begin());
      x[intercept] = 1;
      for (std::size_t i = 0; i < size; ++i) {
        gradient[i] += weight * (chance - run.success) * x[i];
        for (std::size_t j = 0; j < size; ++j) hessian[i][j] += weight * chance * (1 - chance) * x[i] * x[j];
      }
    }
    std::ranges::transform(weights, solve(hessian, gradient), weights.begin(), std::minus{});
  }
  return weights;
}

}  // namespace dejamip::heuristics
