#pragma once
#include <memory>
#include <optional>
#include <vector>

#include "nn/network.hpp"

namespace dejamip::nn {

/// Both matrices have a row for each column of the graph, and a column for each prediction.
/// Weights count relative to their sum, so every example with a label matters equally.
struct Example {
  std::shared_ptr<const Graph> graph;
  Matrix targets;  ///< Probabilities.
  Matrix weights;  ///< Zero where there is no label.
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
};

/// Throws std::invalid_argument, naming the fault, unless the sizes agree, the numbers are finite and in
/// range, and some example has a label.
void check(const Lesson& lesson);

[[nodiscard]] bool has_labels(const Example& example);

/// An estimate of the processor time of one step on `graph`, from the sizes alone.
[[nodiscard]] double step_seconds(const Shape& shape, const Graph& graph);

}  // namespace dejamip::nn
