#pragma once
#include <map>
#include <string>

#include "nn/graph.hpp"

namespace dejamip::nn {

struct Shape {
  int column_features = 0, row_features = 0, outputs = 0;
  int width = 32;  ///< Multiples of 16 waste no lanes.
  int rounds = 1;  ///< Of messages from columns to rows and back. With none, a column sees only itself.
  bool operator==(const Shape&) const = default;
};

using Weights = std::map<std::string, Matrix>;

/// A graph network that gives each column `shape.outputs` logits; docs/networks.md has its formulas.
struct Network {
  Shape shape;
  Weights weights;
  bool operator==(const Network&) const = default;
};

/// An untrained network, the same for a seed. Throws std::invalid_argument for a shape out of range.
[[nodiscard]] Network random_network(Shape shape, unsigned seed);

/// The logits, one row for each column, and always finite. Thread-safe.
/// Throws std::invalid_argument if the graph's sizes do not fit the network or each other.
[[nodiscard]] Matrix predict(const Network& network, const Graph& graph);

}  // namespace dejamip::nn
