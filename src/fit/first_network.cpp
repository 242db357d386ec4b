#include "fit/first_network.hpp"

#include <algorithm>

#include "nn/architecture.hpp"

namespace dejamip::nn {
namespace {

class Moments {
 public:
  void add(double value) {
    if (count_++ == 0) origin_ = value;  // So that a constant has no variance, however it rounds.
    sum_ += value - origin_;
    squares_ += (value - origin_) * (value - origin_);
  }
  [[nodiscard]] double mean() const { return origin_ + average(sum_); }
  [[nodiscard]] double deviation() const {
    return std::sqrt(std::max(0.0, average(squares_) - average(sum_) * average(sum_)));
  }
  /// One over the root mean square.
  [[nodiscard]] float normaliser() const {
    const double size = std::hypot(mean(), deviation());
    return size > negligible ? 1 / size : 1;
  }
  /// By more than the rounding of floats.
  [[nodiscard]] bool varies() const { return deviation() > 1e-6 * std::abs(mean()) + negligible; }

 private:
  static constexpr double negligible = 1e-20;

  [[nodiscard]] double average(double total) const { return total / std::max(1.0, count_); }

  double count_ = 0, origin_ = 0, sum_ = 0, squares_ = 0;
};

void measure_features(const Lesson& lesson, Side side, Weights& weights) {
  Matrix& prenorm = weights.at(feature_prenorm(side));
  std::vector<Moments> features(prenorm.columns);
  for (const Example& example : lesson.examples) {
    const Matrix& nodes =
        side == Side::candidates ? example.choices.features : nodes_of(*example.graph, side);
    for (int node = 0; node < nodes.rows; ++node)
      for (int k = 0; k < prenorm.columns; ++k) features[k].add(nodes(node, k));
  }
  const auto embedding = weights.find(name_of(side) + ".embed1.weight");
  for (int k = 0; k < prenorm.columns; ++k) {
    prenorm(0, k) = features[k].mean();
    if (features[k].varies())
      prenorm(1, k) = 1 / features[k].deviation();
    else if (embedding != weights.end())
      std::ranges::fill(embedding->second.row(k), 0);
  }
}

void measure_edges(const Lesson& lesson, Weights& weights) {
  Moments values;
  for (const Example& example : lesson.examples)
    for (const float value : example.graph->by_row.value) values.add(value);
  weights.at(edge_prenorm)(0, 0) = values.normaliser();

  for (const Side side : {Side::columns, Side::rows}) {
    Moments sums;
    for (const Example& example : lesson.examples) {
      const std::vector<int>& start = edges_of(*example.graph, side).start;
      for (std::size_t node = 1; node < start.size(); ++node)
        if (const int degree = start[node] - start[node - 1]; degree > 0) sums.add(degree * damping(degree));
    }
    weights.at(sum_prenorm(side))(0, 0) = sums.normaliser();
  }
}

float logit(double probability) {
  const double bounded = std::clamp(probability, 0.01, 0.99);
  return std::log(bounded / (1 - bounded));
}

void set_outputs(const Lesson& lesson, Weights& weights) {
  const Shape& shape = lesson.shape;
  const std::string layer = shape.has_scorer() ? "scores" : "output";
  Matrix &weight = weights.at(layer + ".weight"), &bias = weights.at(layer + ".bias");
  for (int k = shape.has_scorer() ? shape.scorer.width : shape.width; k < weight.rows; ++k)
    std::ranges::fill(weight.row(k), 0);  // The skip path.
  if (shape.has_scorer() && shape.has_graph()) std::ranges::fill(weights.at("output.weight").values, 0);
  const int predictions = lesson.predictions();
  for (int k = 0; k < predictions; ++k) {
    double ones = 0, total = 0;
    for (const Example& example : lesson.examples)
      for (int column = 0; column < example.targets.rows; ++column) {
        ones += example.weights(column, k) * example.targets(column, k);
        total += example.weights(column, k);
      }
    if (total > 0) bias(0, k) = logit(ones / total);
  }
  std::ranges::transform(lesson.coverages, bias.values.begin() + predictions, logit);
}

}  // namespace

Network first_network(const Lesson& lesson) {
  Network network = random_network(lesson.shape, lesson.seed);
  if (lesson.shape.has_graph()) {
    for (const Side side : {Side::columns, Side::rows}) measure_features(lesson, side, network.weights);
    measure_edges(lesson, network.weights);
  }
  if (lesson.shape.has_scorer()) measure_features(lesson, Side::candidates, network.weights);
  set_outputs(lesson, network.weights);
  return network;
}

}  // namespace dejamip::nn
