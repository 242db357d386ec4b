// The network of Gasse et al. 2019, "Exact combinatorial optimization with graph convolutional neural
// networks", and the scorer with the FiLM layers of Gupta et al. 2020, written once for every backend.
// docs/networks.md has the formulas.
#pragma once
#include <cmath>
#include <concepts>
#include <optional>
#include <string>

#include "nn/network.hpp"

namespace dejamip::nn {

enum class Side { columns, rows, candidates };

inline std::string name_of(Side side) {
  return side == Side::columns ? "columns" : side == Side::rows ? "rows" : "candidates";
}
inline const Matrix& nodes_of(const Graph& graph, Side side) {
  return side == Side::columns ? graph.columns : graph.rows;
}
inline const Edges& edges_of(const Graph& graph, Side side) {
  return side == Side::columns ? graph.by_column : graph.by_row;
}

/// The prenorm is measured on the first lesson and never trained. For each side it has the features' means
/// and factors as two rows, and one gain for the sums of messages; the edges' values have one factor.
inline std::string feature_prenorm(Side side) { return "prenorm." + name_of(side); }
inline std::string sum_prenorm(Side side) { return "prenorm.sum_to_" + name_of(side); }
constexpr const char* edge_prenorm = "prenorm.edges";
inline bool is_prenorm(const std::string& name) { return name.starts_with("prenorm."); }

/// Standardised features are cut off here, so that a rare or unforeseen value cannot drown the others.
constexpr float feature_limit = 6;

/// What a node's sum of messages is multiplied by. The product shows the degree, but grows with its logarithm
/// only, so that nodes with 1 and with 10,000 edges can share weights.
inline float damping(int degree) { return degree == 0 ? 0 : std::log2(1.0F + degree) / degree; }

/// [input, beside] * NAME.weight + NAME.bias + residual, for each node, and then ReLU unless it is linear.
template <class Value>
struct Dense {
  std::string name;
  int outputs = 0;
  Value input;
  std::optional<Value> beside, residual;
  bool linear = false;
};

/// A Value has a row for each node of one side. `features` gives them standardised. `messages` takes a name,
/// a side, `own` and `sent`, and gives each node t of that side its gain and damping times the sum, over its
/// edges (t, s), of relu(own[t] + sent[s] + standardised value * NAME). `modulate` gives
/// each candidate its value * (1 + scale) + shift, from that layer's stretch of its column's logits.
template <class Ops>
concept Backend = requires(Ops ops, typename Ops::Value value, std::string name) {
  { ops.features(Side::rows) } -> std::same_as<typename Ops::Value>;
  { ops.dense(Dense<typename Ops::Value>{}) } -> std::same_as<typename Ops::Value>;
  { ops.messages(name, Side::rows, value, value) } -> std::same_as<typename Ops::Value>;
  { ops.modulate(value, 0) } -> std::same_as<typename Ops::Value>;
};

template <Backend Ops>
typename Ops::Value logits(Ops& ops, const Shape& shape) {
  using Value = typename Ops::Value;
  const int width = shape.width;
  const auto embed = [&](Side side) {
    const Value first = ops.dense({name_of(side) + ".embed1", width, ops.features(side)});
    return ops.dense({name_of(side) + ".embed2", width, first});
  };
  const auto project = [&](const std::string& name, const Value& nodes) {
    return ops.dense({.name = name, .outputs = width, .input = nodes, .linear = true});
  };
  // The linear layer that follows each message commutes with the sum, and so is part of update1.
  const auto convolve = [&](const std::string& name, Side side, const Value& nodes, const Value& sent) {
    const Value sums = ops.messages(name + ".edge", side, project(name + ".own", nodes), sent);
    const Value hidden = ops.dense({name + ".update1", width, sums, nodes});
    return ops.dense({.name = name + ".update2", .outputs = width, .input = hidden, .residual = nodes});
  };

  // The sides alternate as seldom as they can, since the SIMD backend stores only what outlives a turn.
  Value columns = embed(Side::columns), rows{};
  for (int round = 0; round < shape.rounds; ++round) {
    const std::string to_rows = "to_rows" + std::to_string(round);
    const std::string to_columns = "to_columns" + std::to_string(round);
    const Value sent = project(to_rows + ".sent", columns);
    rows = convolve(to_rows, Side::rows, round == 0 ? embed(Side::rows) : rows, sent);
    columns = convolve(to_columns, Side::columns, columns, project(to_columns + ".sent", rows));
  }
  const Value head = ops.dense({"head", width, columns});
  return ops.dense({.name = "output",
                    .outputs = shape.outputs,
                    .input = head,
                    .beside = ops.features(Side::columns),
                    .linear = true});
}

template <Backend Ops>
typename Ops::Value scores(Ops& ops, const Shape& shape) {
  const typename Ops::Value features = ops.features(Side::candidates);
  typename Ops::Value hidden = features;
  for (int layer = 0; layer < shape.scorer.layers; ++layer) {
    hidden = ops.dense({"candidates.embed" + std::to_string(layer + 1), shape.scorer.width, hidden});
    if (shape.has_graph()) hidden = ops.modulate(hidden, layer);
  }
  return ops.dense({.name = "scores",
                    .outputs = shape.scorer.outputs,
                    .input = hidden,
                    .beside = features,
                    .linear = true});
}

}  // namespace dejamip::nn
