#include "predict/fit.hpp"

#include <Eigen/Cholesky>
#include <numbers>
#include <numeric>
#include <random>

#include "model/adam.hpp"
#include "model/cost_scale.hpp"

namespace dejamip::predict {
namespace {

using Eigen::indexing::all;

constexpr int batch_size = 32, perturbations = 4;
/// Both are in units of the costs' spread.
constexpr double first_rate = 0.03, noise = 0.3;

double sense_of(const Decider& decider) { return decider.model().maximize ? -1 : 1; }

/// Costs that favour the decisions seen, as large as those that are not predicted.
Matrix costs_favouring(const Matrix& decisions, const Decider& decider) {
  const Vector middle = (decisions.rowwise().minCoeff() + decisions.rowwise().maxCoeff()) / 2;
  const Vector always = decisions.rowwise().minCoeff().cwiseSign();  // A constant one has no other value.
  Matrix costs = -(decisions.colwise() - middle);
  for (int j = 0; j < costs.rows(); ++j)
    if (const double half_range = costs.row(j).maxCoeff(); half_range > 0) {
      costs.row(j) /= half_range;
    } else {
      costs.row(j).setConstant(always[j] > 0 ? -1 : 1);
    }
  std::vector<double> fixed = decider.model().cost;
  for (const int column : decider.columns()) fixed[column] = 0;
  return sense_of(decider) * 2 * median_size(fixed) * costs;
}

Matrix normal_draws(Eigen::Index rows, Eigen::Index columns, std::mt19937& random) {
  Matrix draws(rows, columns);
  std::normal_distribution<double> normal;
  for (double& value : draws.reshaped()) value = normal(random);
  return draws;
}

/// Berthet et al. (2020): w* - E w(p + sigma Z), negated for a maximisation.
Matrix fenchel_young_gradient(const Matrix& predicted, const Matrix& decisions, double sigma,
                              Decider& decider, std::mt19937& random) {
  Matrix gradient = decisions;
  for (int m = 0; m < perturbations; ++m) {
    const Matrix costs = predicted + sigma * normal_draws(predicted.rows(), predicted.cols(), random);
    gradient -= decider.decide_roughly(costs)(decider.columns(), all) / perturbations;
  }
  return sense_of(decider) * gradient;
}

/// The W that minimises |W A - Y|^2 + sum_k ridge_k |W_k|^2, through the smaller of two systems.
Matrix ridge_weights(const Matrix& a, const Vector& ridge, const Matrix& y) {
  if (a.rows() <= a.cols())
    return Matrix(a * a.transpose() + Matrix(ridge.asDiagonal())).ldlt().solve(a * y.transpose()).transpose();
  const Matrix eased = ridge.cwiseInverse().asDiagonal() * a;
  const Matrix system = a.transpose() * eased + Matrix::Identity(a.cols(), a.cols());
  return y * system.ldlt().solve(eased.transpose());
}

void descend(Matrix& weights, const Matrix& gradient, Adam& adam, double rate) {
  adam.tick();
  for (Eigen::Index k = 0; k < weights.size(); ++k) weights(k) += rate * adam.step(k, gradient(k));
}

class Fitting {
 public:
  Fitting(const Examples& examples, Decider& decider, const FitOptions& options)
      : examples_(examples),
        decider_(decider),
        epochs_(options.epochs),
        random_(options.seed),
        targets_(examples.has_costs() ? examples.costs : costs_favouring(examples.decisions, decider)) {
    predictor_.mean = examples.features.rowwise().mean();
    predictor_.scale = inverse_deviations(examples.features);
    inputs_ = predictor_.standardised(examples.features);
    predictor_.hidden =
        normal_draws(options.hidden, inputs_.rows(), random_) / std::sqrt(1.0 * inputs_.rows());
    spread_ = (targets_.colwise() - targets_.rowwise().mean()).cwiseAbs().mean();
    if (spread_ == 0) spread_ = 1e-3 * median_size({targets_.data(), targets_.data() + targets_.rows()});
  }

  /// The output layer by ridge regression, and then a network as a whole.
  void least_squares() {
    const Matrix active = predictor_.activations(inputs_);
    Vector ridge =
        Vector::Constant(active.rows(), 1e-6 * active.cols() + 1.0 * active.rows() / active.cols());
    ridge.tail(predictor_.hidden.rows()).array() += 1;
    ridge[inputs_.rows() - 1] = 1e-8;
    predictor_.output = ridge_weights(active, ridge, targets_);
    if (predictor_.hidden.rows() > 0) train(Loss::least_squares);
  }

  /// Adam, at a rate that falls along a cosine.
  void train(Loss loss) {
    std::vector<int> order(examples_.size());
    std::iota(order.begin(), order.end(), 0);
    const int units = predictor_.hidden.rows();
    Adam of_output(predictor_.output.size()), of_hidden(predictor_.hidden.size());
    for (int epoch = 0; epoch < epochs_; ++epoch) {
      std::ranges::shuffle(order, random_);
      const double rate = first_rate * (1 + std::cos(std::numbers::pi * epoch / epochs_)) / 2 /
                          std::sqrt(std::max(1.0, predictor_.output.cols() / 8.0));
      for (auto first = order.begin(); first != order.end();) {
        const std::vector<int> batch(first,
                                     first + std::min<std::ptrdiff_t>(batch_size, order.end() - first));
        first += std::ssize(batch);
        const Matrix inputs = inputs_(all, batch), active = predictor_.activations(inputs);
        const Matrix gradient = gradient_of(loss, predictor_.output * active, batch);
        const Matrix back = predictor_.output.rightCols(units).transpose() * gradient / spread_;
        const Matrix through = (active.bottomRows(units).array() > 0).select(back, 0);
        descend(predictor_.hidden, through * inputs.transpose(), of_hidden, rate);
        descend(predictor_.output, gradient * active.transpose(), of_output, rate * spread_);
      }
    }
  }

  [[nodiscard]] const Predictor& predictor() const { return predictor_; }

 private:
  Matrix gradient_of(Loss loss, const Matrix& predicted, const std::vector<int>& batch) {
    if (loss == Loss::least_squares) return (predicted - targets_(all, batch)) / spread_;
    const Matrix decisions = examples_.decisions(all, batch);
    return loss == Loss::spo_plus
               ? spo_plus_gradient(predicted, targets_(all, batch), decisions, decider_)
               : fenchel_young_gradient(predicted, decisions, noise * spread_, decider_, random_);
  }

  const Examples& examples_;
  Decider& decider_;
  int epochs_;
  std::mt19937 random_;
  Matrix targets_, inputs_;
  double spread_;
  Predictor predictor_;
};

}  // namespace

Examples Examples::of_costs(Matrix features, Matrix costs, Decider& decider) {
  const Matrix points = decider.decide(costs);
  Vector optima = decider.objectives(costs, points);
  return {std::move(features), std::move(costs), points(decider.columns(), all), std::move(optima)};
}

Examples Examples::slice(int first, int count) const {
  Examples part{.features = features.middleCols(first, count),
                .decisions = decisions.middleCols(first, count)};
  if (has_costs()) {
    part.costs = costs.middleCols(first, count);
    part.optima = optima.segment(first, count);
  }
  return part;
}

Predictor fit(const Examples& examples, Decider& decider, const FitOptions& options) {
  Fitting fitting(examples, decider, options);
  fitting.least_squares();
  if (options.loss != Loss::least_squares && fitting.predictor().output.any()) fitting.train(options.loss);
  return fitting.predictor();
}

Matrix spo_plus_gradient(const Matrix& predicted, const Matrix& costs, const Matrix& decisions,
                         Decider& decider) {
  return 2 * sense_of(decider) *
         (decisions - decider.decide_roughly(2 * predicted - costs)(decider.columns(), all));
}

double error_of(const Predictor& predictor, const Examples& examples, Decider& decider) {
  const Matrix points = decider.decide(predictor.costs(examples.features));
  const auto share = [](double error, double size) { return std::max(0.0, error) / (size > 0 ? size : 1); };
  if (!examples.has_costs())
    return share((points(decider.columns(), all) - examples.decisions).cwiseAbs().sum(),
                 examples.decisions.cwiseAbs().sum());
  return share(sense_of(decider) * (decider.objectives(examples.costs, points) - examples.optima).sum(),
               examples.optima.cwiseAbs().sum());
}

}  // namespace dejamip::predict
