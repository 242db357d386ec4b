#pragma once
#include <memory>
#include <optional>
#include <vector>

#include "nn/network.hpp"

namespace dejamip::nn {

/// Some nodes of a search tree. Those from start[n] up to start[n + 1] are the candidates of node n.
struct Choices {
  std::vector<int> start{0};
  std::vector<int> column;  ///< Of each candidate, in the example's graph.
  Matrix features;          ///< Of each candidate, for a scorer.

  [[nodiscard]] int nodes() const { return static_cast<int>(start.size()) - 1; }
};

/// Both matrices have a column for each prediction, and a row for each candidate or, with no choices, for
/// each column of the graph. Weights count relative to their sum, so every example with a label matters
/// equally. With choices, the first prediction is the choice: a node's targets add up to one, and share one
/// weight.
struct Example {
  std::shared_ptr<const Graph> graph;  ///< Null for a scorer alone.
  Matrix targets;                      ///< Probabilities.
  Matrix weights;                      ///< Zero where there is no label.
  Choices choices;
};

/// All that a fit depends on.
struct Lesson {
  /// Its outputs are the predictions, and then one selective head for each coverage.
  Shape shape;
  std::vector<Example> examples;
  /// The shares of the labelled columns that the selective heads should accept.
  std::vector<float> coverages;
  int steps = 0;  ///< Each learns from one example.
  unsigned seed = 0;
  /// Earlier weights to go on from, of the same shape. Their prenorm is kept.
  std::optional<Network> start;

  [[nodiscard]] bool has_choices() const { return !examples.empty() && examples.front().choices.nodes() > 0; }
  [[nodiscard]] int predictions() const {
    return (shape.has_scorer() ? shape.scorer.outputs : shape.outputs) - static_cast<int>(coverages.size());
  }
};

/// Throws std::invalid_argument, naming the fault, unless the sizes agree, the numbers are finite and in
/// range, and some example has a label.
void check(const Lesson& lesson);

[[nodiscard]] bool has_labels(const Example& example);

/// An estimate of the processor time of one step on `graph`, from the sizes alone.
[[nodiscard]] double step_seconds(const Shape& shape, const Graph& graph, int candidates = 0);
[[nodiscard]] double step_seconds(const Shape& shape, const Example& example);

}  // namespace dejamip::nn
