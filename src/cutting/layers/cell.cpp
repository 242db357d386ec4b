#include "cutting/layers/cell.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace dejamip::cuts {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr int width = Cell::width;
/// The feature that is 1 for a column halfway between integers, and what it adds to the score before any
/// training.
constexpr int balance = 0;
constexpr double prior = 3;
constexpr double largest_log_weight = 6;

/// The parameters, or their derivatives, as matrices.
template <class Number>
struct Weights {
  using Map = Eigen::Map<std::conditional_t<std::is_const_v<Number>, const MatrixXd, MatrixXd>>;

  Weights(Number* data, const LayerPolicy& policy)
      : input(take(data, width, Cell::inputs)),
        memory(take(data, width, width)),
        score(take(data, width, 1)),
        query(take(data, 2 * width, width)),
        query_bias(take(data, 2 * width, 1)),
        own(take(data, width, 2 * (policy.rows + policy.columns))) {}

  static Map take(Number*& data, int rows, int columns) {
    return {std::exchange(data, data + rows * columns), rows, columns};
  }

  Map input, memory, score;
  /// A split's state gives two queries. Their products with an inequality's state weigh its two multipliers.
  Map query, query_bias;
  Map own;
};

double squash(double value) { return largest_log_weight * std::tanh(value / largest_log_weight); }

}  // namespace

std::size_t Cell::parameter_count(int rows, int columns) {
  return width * (inputs + 3 * width + 3 + std::size_t{2} * (rows + columns));
}

void Cell::read(const Rounds& relaxation, const Inequalities& inequalities) {
  const Model& model = relaxation.model();
  const Relaxation& solution = relaxation.lp().solution();
  const int own_nodes = 2 * (policy_.rows + policy_.columns),
            nodes = own_nodes + 2 * policy_.rounds * policy_.cuts;
  double unit = 1e-12;
  for (const double cost : model.cost) unit = std::max(unit, std::abs(cost));
  Step step{.of_column = std::vector<int>(policy_.columns),
            .features = MatrixXd::Zero(inputs, nodes),
            .pulls = MatrixXd::Zero(width, nodes)};
  for (int r = 0; r < inequalities.size(); ++r) {
    const int source = inequalities.sources[r], index = row_of(source);
    const bool is_bound = r >= inequalities.sides, is_cut = !is_bound && index >= policy_.rows;
    const int node = step.node_of.emplace_back(source + (is_bound ? 2 * policy_.rows
                                                         : is_cut ? 2 * policy_.columns
                                                                  : 0));
    if (is_bound && (sign_of(source) > 0 || model.lower[index] == -infinity)) step.of_column[index] = node;
    double length = 0;
    for (const Entry& entry : inequalities.rows[r]) length = std::max(length, std::abs(entry.value));
    const double dual = sign_of(source) * (is_bound ? solution.reduced_costs : solution.duals)[index];
    const bool integer = is_bound && model.is_integer(index);
    const double fraction = integer ? solution.x[index] - std::floor(solution.x[index] + 1e-9) : 0;
    step.features.col(node) << 4 * fraction * (1 - fraction), fraction, integer, is_bound, is_cut,
        inequalities.slacks[r] == 0, std::log1p(inequalities.slacks[r] / length),
        std::log1p(10 * std::max(0.0, dual) * length / unit), is_bound ? model.cost[index] / unit : 0,
        std::log(inequalities.rows[r].size()) / 2, steps_.size(), 1;
  }
  const Weights weights(policy_.parameters.data(), policy_);
  step.states = weights.input * step.features;
  step.states.leftCols(own_nodes) += weights.own;
  if (!steps_.empty()) step.states += weights.memory * steps_.back().states;
  step.states = step.states.array().tanh();
  steps_.push_back(std::move(step));
}

double Cell::score(int column) const {
  const Step& step = steps_.back();
  const int node = step.of_column[column];
  return prior * step.features(balance, node) +
         Weights(policy_.parameters.data(), policy_).score.col(0).dot(step.states.col(node));
}

std::vector<double> Cell::log_weights(int column) const {
  const Step& step = steps_.back();
  const Weights weights(policy_.parameters.data(), policy_);
  const VectorXd queries = weights.query * step.states.col(step.of_column[column]) + weights.query_bias;
  std::vector<double> result{0, 0};
  for (const int node : step.node_of)
    for (const int side : {0, 1})
      result.push_back(squash(queries.segment<width>(side * width).dot(step.states.col(node))));
  return result;
}

void Cell::pull_score(int round, int column, double pull, std::vector<double>& slope) {
  Step& step = steps_[round];
  const int node = step.of_column[column];
  step.pulls.col(node) += pull * Weights(policy_.parameters.data(), policy_).score;
  Weights(slope.data(), policy_).score += pull * step.states.col(node);
}

void Cell::pull_log_weights(int round, int column, std::span<const double> pulls,
                            std::vector<double>& slope) {
  Step& step = steps_[round];
  const Weights weights(policy_.parameters.data(), policy_);
  const int split = step.of_column[column];
  const VectorXd queries = weights.query * step.states.col(split) + weights.query_bias;
  VectorXd by_query = VectorXd::Zero(2 * width);
  for (std::size_t k = 2; k < pulls.size(); ++k) {
    if (pulls[k] == 0) continue;
    const int node = step.node_of[k / 2 - 1], start = static_cast<int>(k % 2) * width;
    const double squashed =
        squash(queries.segment<width>(start).dot(step.states.col(node))) / largest_log_weight;
    const double pull = pulls[k] * (1 - squashed * squashed);
    by_query.segment<width>(start) += pull * step.states.col(node);
    step.pulls.col(node) += pull * queries.segment<width>(start);
  }
  Weights slopes(slope.data(), policy_);
  slopes.query_bias += by_query;
  slopes.query += by_query * step.states.col(split).transpose();
  step.pulls.col(split) += weights.query.transpose() * by_query;
}

void Cell::finish(std::vector<double>& slope) {
  const Weights weights(policy_.parameters.data(), policy_);
  Weights slopes(slope.data(), policy_);
  for (std::size_t round = steps_.size(); round-- > 0;) {
    Step& step = steps_[round];
    const MatrixXd inner = step.pulls.array() * (1 - step.states.array().square());
    step.pulls.setZero();
    slopes.input += inner * step.features.transpose();
    slopes.own += inner.leftCols(slopes.own.cols());
    if (round == 0) break;
    slopes.memory += inner * steps_[round - 1].states.transpose();
    steps_[round - 1].pulls += weights.memory.transpose() * inner;
  }
}

}  // namespace dejamip::cuts
