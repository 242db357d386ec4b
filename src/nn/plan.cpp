#include "nn/plan.hpp"

#include "nn/require.hpp"

namespace dejamip::nn {

Plan::Plan(const Shape& shape) : shape_(shape) {
  require(all_within<int>({shape.column_features, shape.row_features}, 0, 1024),
          "a network takes up to 1024 features for each node");
  require(all_within<int>({shape.width, shape.outputs}, 1, 256),
          "a network's width and outputs are 1 to 256");
  require(shape.rounds >= 0 && shape.rounds <= 16, "a network has up to 16 rounds");
  for (const Side side : {Side::columns, Side::rows}) {
    sizes_[feature_prenorm(side)] = {2, feature_count(side)};
    sizes_[sum_prenorm(side)] = {1, 1};
  }
  sizes_[edge_prenorm] = {1, 1};
  logits(*this, shape);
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

int Plan::feature_count(Side side) const {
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
