#include "train/logistic.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>
#include <cmath>

namespace dejamip {
namespace {

constexpr int smallest_class = 8, newton_steps = 10;
constexpr double ridge = 2;
/// Keeps a feature that hardly varied in training from getting a large weight.
constexpr double least_variance = 1e-3;
/// A success and its share of the failures each add about p (1 - p) to the curvature of the loss.
constexpr double curvature_per_success = 0.4;

/// The matrix P for which d'Pd is the squared length of d, once the features are standardised.
Eigen::MatrixXd standard_metric(const Eigen::MatrixXd& columns) {
  const Eigen::VectorXd mean = columns.rowwise().mean();
  Eigen::MatrixXd metric = mean * mean.transpose();
  for (Eigen::Index i = 0; i + 1 < columns.rows(); ++i)
    metric(i, i) += least_variance + (columns.row(i).array() - mean[i]).square().mean();
  return metric;
}

}  // namespace

void fit_logistic(std::span<const Labelled> cases, std::span<double> weights, double earlier_successes) {
  const std::size_t successes = std::ranges::count(cases, true, &Labelled::success);
  const std::size_t rarer = std::min(successes, cases.size() - successes);
  if (rarer < smallest_class) return;
  std::array<double, 2> class_count{};
  Eigen::MatrixXd columns = Eigen::MatrixXd::Ones(std::ssize(weights), std::ssize(cases));
  for (Eigen::Index k = 0; k < columns.cols(); ++k) {
    class_count[cases[k].success] += cases[k].count;
    std::ranges::copy(cases[k].features, columns.col(k).data());
  }
  const Eigen::MatrixXd pull = (ridge + curvature_per_success * earlier_successes) * standard_metric(columns);
  Eigen::Map<Eigen::VectorXd> fitted(weights.data(), std::ssize(weights));
  const Eigen::VectorXd earlier = fitted;
  fitted.setZero();
  for (int step = 0; step < newton_steps; ++step) {
    Eigen::MatrixXd hessian = pull;
    Eigen::VectorXd gradient = pull * (fitted - earlier);
    for (Eigen::Index k = 0; k < columns.cols(); ++k) {
      // Together the cases of each class count for as much as the rarer class can tell.
      const double weight = rarer * cases[k].count / class_count[cases[k].success];
      const double chance = 1 / (1 + std::exp(-fitted.dot(columns.col(k))));
      gradient += weight * (chance - cases[k].success) * columns.col(k);
      hessian.noalias() += weight * chance * (1 - chance) * columns.col(k) * columns.col(k).transpose();
    }
    fitted -= hessian.llt().solve(gradient);
  }
}

}  // namespace dejamip
