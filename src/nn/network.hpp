#pragma once
#include <map>
#include <string>

#include "nn/graph.hpp"

namespace dejamip::nn {

/// A small network that scores each candidate of a node from the candidate's own features.
struct ScorerShape {
  int features = 0;  ///< With none, there is no scorer.
  int width = 0, layers = 0, outputs = 0;
  bool operator==(const ScorerShape&) const = default;
};

/// A graph network, a scorer, or both. With both, the graph network's outputs for a column are the scale and
/// the shift of each of the scorer's layers, wherever that column is a candidate.
struct Shape {
  int column_features = 0, row_features = 0, outputs = 0;
  int width = 32;  ///< Multiples of 16 waste no lanes.
  int rounds = 1;  ///< Of messages from columns to rows and back. With none, a column sees only itself.
  ScorerShape scorer;

  [[nodiscard]] bool has_graph() const { return outputs != 0; }
  [[nodiscard]] bool has_scorer() const { return scorer.features != 0; }
  bool operator==(const Shape&) const = default;
};

using Weights = std::map<std::string, Matrix>;

/// docs/networks.md has its formulas.
struct Network {
  Shape shape;
  Weights weights;
  bool operator==(const Network&) const = default;
};

/// An untrained network, the same for a seed. Throws std::invalid_argument for a shape out of range.
[[nodiscard]] Network random_network(Shape shape, unsigned seed);

/// The graph network's logits, one row for each column, and always finite. Thread-safe.
/// Throws std::invalid_argument if the graph's sizes do not fit the network or each other.
[[nodiscard]] Matrix predict(const Network& network, const Graph& graph);

}  // namespace dejamip::nn
