#include "nn/plan.hpp"

#include "nn/require.hpp"

namespace dejamip::nn {

Plan::Plan(const Shape& shape) : shape_(shape) {
  const ScorerShape& scorer = shape.scorer;
  require(all_within<int>({shape.column_features, shape.row_features, scorer.features}, 0, 1024),
          "a network takes up to 1024 features for each node");
  require(all_within<int>({shape.rounds, scorer.layers}, 0, 16), "a network has up to 16 rounds or layers");
  const auto require_sizes = [](int width, int outputs) {
    require(all_within<int>({width, outputs}, 1, 256), "a network's width and outputs are 1 to 256");
  };
  if (shape.has_graph() || !shape.has_scorer()) {
    require_sizes(shape.width, shape.outputs);
    for (const Side side : {Side::columns, Side::rows}) {
      sizes_[feature_prenorm(side)] = {2, feature_count(side)};
      sizes_[sum_prenorm(side)] = {1, 1};
    }
    sizes_[edge_prenorm] = {1, 1};
    graph_steps_ = logits(*this, shape) + 1;
  }
  if (!shape.has_scorer()) return;
  require_sizes(scorer.width, scorer.outputs);
  require(!shape.has_graph() || shape.outputs == 2 * scorer.width * scorer.layers,
          "the graph network's outputs do not fit the scorer's layers");
  sizes_[feature_prenorm(Side::candidates)] = {2, scorer.features};
  scores(*this, shape);
}

void Plan::check(const Weights& weights) const {
  const auto fits = [](const auto& weight, const auto& size) {
    return weight.first == size.first && weight.second.has_size(size.second.first, size.second.second);
  };
  require(std::ranges::equal(weights, sizes_, fits), "the network's weights do not fit its shape");
}

void Plan::check(const Graph& graph) const {
  for (const Side side : {Side::columns, Side::rows}) {
    const Matrix& nodes = nodes_of(graph, side);
    require(nodes.rows == 0 || nodes.has_size(nodes.rows, feature_count(side)),
            "a graph's features do not fit the network");
    const Edges& edges = edges_of(graph, side);
    const std::size_t count = graph.by_row.target.size();
    require(nodes.rows >= 0 && edges.start.size() == nodes.rows + 1UL && edges.start.front() == 0 &&
                edges.start.back() == count && edges.target.size() == count && edges.value.size() == count,
            "a graph's edges do not fit its nodes");
  }
}

Plan::Value Plan::features(Side side) { return add({Step::Kind::features, side, feature_count(side)}); }

Plan::Value Plan::dense(const Dense<Value>& layer) {
  const Value beside = layer.beside.value_or(none);
  sizes_[layer.name + ".weight"] = {width_of(layer.input) + width_of(beside), layer.outputs};
  sizes_[layer.name + ".bias"] = {1, layer.outputs};
  return add({Step::Kind::dense, steps_[layer.input].side, layer.outputs, layer.name, layer.input, beside,
              layer.residual.value_or(none), layer.linear});
}

Plan::Value Plan::messages(const std::string& name, Side side, Value own, Value sent) {
  sizes_[name] = {1, width_of(own)};
  return add({Step::Kind::messages, side, width_of(own), name, own, sent});
}

Plan::Value Plan::modulate(Value value, int layer) {
  return add({.kind = Step::Kind::modulate,
              .side = Side::candidates,
              .width = width_of(value),
              .input = value,
              .layer = layer});
}

int Plan::feature_count(Side side) const {
  if (side == Side::candidates) return shape_.scorer.features;
  return side == Side::columns ? shape_.column_features : shape_.row_features;
}

Plan::Value Plan::add(Step step) {
  const auto index = static_cast<Value>(steps_.size());
  for (const Value read : {step.input, step.second, step.residual})
    if (read != none) steps_[read].last_reader = index;
  steps_.push_back(std::move(step));
  return index;
}

}  // namespace dejamip::nn
