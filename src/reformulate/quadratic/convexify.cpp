#include <Eigen/Eigenvalues>
#include <algorithm>

#include "reformulate/quadratic/formulation.hpp"

namespace dejamip::quadratic {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using Eigensolver = Eigen::SelfAdjointEigenSolver<MatrixXd>;

constexpr std::size_t most_factorised = 1'500, most_in_spectrum = 300;
/// Of the largest entry: eigenvalues within this of zero are rounding.
constexpr double noise = 1e-11;

/// The columns with quadratic terms, binaries first.
std::vector<int> involved(const Objective& objective) {
  std::vector<int> columns;
  for (const auto* terms : {&objective.products, &objective.base.quadratic_cost})
    for (const QuadraticTerm& term : *terms) columns.insert(columns.end(), {term.first, term.second});
  std::ranges::sort(columns, {}, [&](int j) { return std::pair(!objective.base.is_binary(j), j); });
  columns.erase(std::ranges::unique(columns).begin(), columns.end());
  return columns;
}

/// The symmetric Q of x'Qx, with the binaries' squares as they were given.
MatrixXd matrix_of(const Objective& objective, const std::vector<int>& columns) {
  std::vector<int> place(objective.base.column_count());
  MatrixXd q = MatrixXd::Zero(std::ssize(columns), std::ssize(columns));
  for (int k = 0; k < columns.size(); ++k) {
    place[columns[k]] = k;
    q(k, k) = objective.folded[columns[k]];
  }
  for (const auto* terms : {&objective.products, &objective.base.quadratic_cost})
    for (const auto& [first, second, value] : *terms) {
      q(place[first], place[second]) += value / 2;
      q(place[second], place[first]) += value / 2;
    }
  return q;
}

/// The binaries' block, less what the other columns account for. Q is convex exactly if this is. Nothing if
/// the others' own block is not, or if a binary multiplies a direction in which that block is flat.
std::optional<MatrixXd> schur_complement(const MatrixXd& q, Eigen::Index binaries, double tolerance) {
  MatrixXd complement = q.topLeftCorner(binaries, binaries);
  const Eigen::Index others = q.rows() - binaries;
  if (others == 0) return complement;
  const Eigensolver own(q.bottomRightCorner(others, others));
  for (Eigen::Index k = 0; k < others; ++k) {
    const VectorXd cross = q.topRightCorner(binaries, others) * own.eigenvectors().col(k);
    const double value = own.eigenvalues()[k];
    if (value < -tolerance || (value <= tolerance && cross.norm() > tolerance)) return std::nullopt;
    if (value > tolerance) complement -= cross * cross.transpose() / value;
  }
  return complement;
}

/// Whether x'Rx is negligible within the bounds, where R is what the squares leave of Q. A small eigenvalue
/// can decide the optimum if its columns range far, so only what is rounding beside an entry's own diagonal
/// is excused.
bool is_negligible(const MatrixXd& residual, const MatrixXd& q, const Model& model,
                   const std::vector<int>& columns) {
  const auto reach = [&](int k) {
    return std::max(std::abs(model.lower[columns[k]]), std::abs(model.upper[columns[k]]));
  };
  double error = 0;
  for (int j = 0; j < q.cols(); ++j)
    for (int i = 0; i < q.rows(); ++i)
      if (std::abs(residual(i, j)) > 1e-14 * q.rows() * std::sqrt(std::abs(q(i, i) * q(j, j))))
        error += std::abs(residual(i, j)) * reach(i) * reach(j);
  return error <= 1e-6;
}

}  // namespace

/// On binaries, x^2 = x, so any diagonal can move into the linear cost. The less of it stays, the higher the
/// relaxation. Two are tried, the one given and none, each shifted evenly until Q is just convex.
std::optional<Extended> convexify(const Objective& objective) {
  const std::vector<int> columns = involved(objective);
  if (columns.empty() || columns.size() > most_factorised) return std::nullopt;
  MatrixXd q = matrix_of(objective, columns);
  const Eigen::Index binaries =
      std::ranges::count_if(columns, [&](int j) { return objective.base.is_binary(j); });
  const double tolerance = noise * q.cwiseAbs().maxCoeff() * q.rows();
  const std::optional<MatrixXd> complement = schur_complement(q, binaries, tolerance);
  if (!complement) return std::nullopt;
  if (binaries > 0) {
    const VectorXd given = q.diagonal().head(binaries);
    const auto just_convex = [&](const VectorXd& diagonal) -> VectorXd {
      MatrixXd trial = *complement;
      trial.diagonal() += diagonal - given;
      return diagonal.array() - Eigensolver(trial, Eigen::EigenvaluesOnly).eigenvalues()[0];
    };
    const VectorXd kept = just_convex(given), even = just_convex(VectorXd::Zero(binaries));
    q.diagonal().head(binaries) = kept.sum() < even.sum() ? kept : even;
  }

  Extended extended{objective.base};
  Model& model = extended.model;
  model.quadratic_cost.clear();
  for (int k = 0; k < binaries; ++k) model.cost[columns[k]] -= q(k, k);
  const Eigensolver parts(q);
  const VectorXd weights = (parts.eigenvalues().array() > tolerance).select(parts.eigenvalues(), 0);
  const MatrixXd axes = (parts.eigenvectors().array().abs() > 1e-9).select(parts.eigenvectors(), 0);
  if (!is_negligible(q - axes * weights.asDiagonal() * axes.transpose(), q, model, columns))
    return std::nullopt;
  for (Eigen::Index k = 0; k < q.rows(); ++k) {
    if (weights[k] == 0) continue;
    std::vector<Entry> terms;
    for (int c = 0; c < columns.size(); ++c)
      if (axes(c, k) != 0) terms.push_back({columns[c], axes(c, k)});
    const int y = extended.add_column(0, -infinity, infinity, {-1, terms});
    terms.push_back({y, -1});
    model.add_row(0, terms, 0);
    model.quadratic_cost.push_back({y, y, weights[k]});
  }
  return extended;
}

std::vector<double> spectrum(const Objective& objective) {
  const std::vector<int> columns = involved(objective);
  if (columns.empty() || columns.size() > most_in_spectrum) return {};
  const VectorXd values = Eigensolver(matrix_of(objective, columns), Eigen::EigenvaluesOnly).eigenvalues();
  return {values.begin(), values.end()};
}

}  // namespace dejamip::quadratic
