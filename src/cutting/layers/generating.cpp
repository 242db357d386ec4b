#include "cutting/layers/generating.hpp"

#include <algorithm>
#include <cmath>

namespace dejamip::cuts {
namespace {

constexpr int most_steps = 60;
/// Keeps the duals bounded. E y is off by this times the duals.
constexpr double ridge = 1e-11;

double squared_length(std::span<const Entry> row) {
  double sum = 0;
  for (const Entry& entry : row) sum += entry.value * entry.value;
  return sum;
}

std::span<const double> view(const Eigen::VectorXd& vector) {
  return {vector.data(), static_cast<std::size_t>(vector.size())};
}

Eigen::VectorXd product(const SparseMatrix& columns, std::span<const double> factors, Eigen::Index size) {
  Eigen::VectorXd sum = Eigen::VectorXd::Zero(size);
  for (int k = 0; k < columns.size(); ++k)
    if (factors[k] != 0)
      for (const auto& [i, value] : columns[k]) sum[i] += factors[k] * value;
  return sum;
}

}  // namespace

GeneratingProblem::GeneratingProblem(const Inequalities& inequalities, int column,
                                     std::span<const double> log_weights)
    : cone_(cone_of(inequalities, column)),
      costs_(cone_costs(inequalities, column)),
      y_(costs_.size()),
      duals_(Eigen::VectorXd::Zero(std::ssize(inequalities.x) + 1)) {
  for (int k = 0; k < cone_.size(); ++k)
    weights_.push_back(std::exp(log_weights[k]) * (k < 2 ? 1 : squared_length(inequalities.rows[k / 2 - 1])));
  double objective = evaluate(duals_);
  for (int step = 0; step < most_steps; ++step) {
    const Eigen::VectorXd slope = product(cone_, y_, duals_.size()) + ridge * duals_;
    if (slope.lpNorm<Eigen::Infinity>() <= 1e-10 * (y_[0] + y_[1]) || (step > 0 && objective < 1e-14)) break;
    factorise();
    const Eigen::VectorXd direction = -curvature_.solve(slope);
    double length = 1;
    const double before = objective, descent = slope.dot(direction);
    while ((objective = evaluate(duals_ + length * direction)) >
               before * (1 + 1e-13) + 1e-4 * length * descent &&
           length > 1e-14)
      length /= 3;
    duals_ += length * direction;
  }
  if (!(y_[0] > 1e-8 && y_[1] > 1e-8)) return;
  factorise();
  solution_ = {column, y_};
}

double GeneratingProblem::evaluate(const Eigen::VectorXd& duals) {
  double objective = ridge * duals.squaredNorm() / 2;
  for (int k = 0; k < cone_.size(); ++k) {
    y_[k] = std::max(0.0, dot(cone_[k], view(duals)) - costs_[k]) / weights_[k];
    objective += weights_[k] * y_[k] * y_[k] / 2;
  }
  return objective;
}

/// Of a tight row's two multipliers, one is positive as soon as the duals move.
void GeneratingProblem::factorise() {
  Eigen::MatrixXd curvature = ridge * Eigen::MatrixXd::Identity(duals_.size(), duals_.size());
  for (int k = 0; k < cone_.size(); ++k) {
    const double share = y_[k] > 0 ? 1 : costs_[k] == 0 && y_[k ^ 1] == 0 ? 0.5 : 0;
    if (share == 0) continue;
    for (const auto& [i, first] : cone_[k])
      for (const auto& [j, second] : cone_[k]) curvature(j, i) += share * first * second / weights_[k];
  }
  curvature.diagonal() *= 1 + 1e-13;
  curvature_.compute(curvature);
}

GeneratingProblem::Gradient GeneratingProblem::backward(const Inequalities& inequalities,
                                                        std::span<const double> by_multiplier, int first_row,
                                                        int end_row) const {
  // With H = E E' / d on the positive multipliers: H m = E (g / d), and p = (g - E'm) / d.
  std::vector<double> p(y_.size());
  for (std::size_t k = 0; k < p.size(); ++k) p[k] = y_[k] > 0 ? by_multiplier[k] / weights_[k] : 0;
  const Eigen::VectorXd adjoint = curvature_.solve(product(cone_, p, duals_.size()));
  const Eigen::Index last = duals_.size() - 1;
  Gradient gradient{std::vector<double>(p.size()), std::vector<double>(inequalities.size()), 0,
                    Eigen::MatrixXd(last, end_row - first_row)};
  for (int k = 0; k < cone_.size(); ++k) {
    if (y_[k] > 0) p[k] -= dot(cone_[k], view(adjoint)) / weights_[k];
    gradient.log_weights[k] = -p[k] * y_[k] * weights_[k];
  }
  gradient.fraction = (p[0] - p[1]) / 2 - duals_[last] * (p[0] + p[1]) + adjoint[last] * (y_[0] + y_[1]);
  for (int r = 0, u = 2, v = 3; r < inequalities.size(); ++r, u += 2, v += 2) {
    gradient.slacks[r] = duals_[last] * (p[u] - p[v]) - adjoint[last] * (y_[u] - y_[v]) - (p[u] + p[v]) / 2;
    if (r < first_row || r >= end_row) continue;
    auto by_row = gradient.rows.col(r - first_row);
    by_row = (p[u] - p[v]) * duals_.head(last) - (y_[u] - y_[v]) * adjoint.head(last);
    const double by_length =
        (gradient.log_weights[u] + gradient.log_weights[v]) / squared_length(inequalities.rows[r]);
    for (const auto& [j, value] : inequalities.rows[r]) by_row[j] += 2 * by_length * value;
  }
  return gradient;
}

}  // namespace dejamip::cuts
