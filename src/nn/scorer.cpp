#include "nn/scorer.hpp"

#include "nn/require.hpp"

namespace dejamip::nn {

using Kind = Plan::Step::Kind;

Scorer::Scorer(std::shared_ptr<const Network> network)
    : network_(std::move(network)), plan_(network_->shape), slots_(plan_.steps().size()) {
  require(network_->shape.has_scorer(), "the network has no scorer");
  const Weights& weights = network_->weights;
  plan_.check(weights);
  for (int index = plan_.graph_steps(); index < slots_.size(); ++index) {
    const Plan::Step& step = plan_.steps()[index];
    if (step.kind == Kind::features)
      slots_[index].weight = weights.at(feature_prenorm(step.side)).values.data();
    if (step.kind != Kind::dense) continue;
    const std::vector<float>& weight = weights.at(step.name + ".weight").values;
    slots_[index] = {weight.data(), weights.at(step.name + ".bias").values.data()};
    operations_ += static_cast<int>(weight.size());
  }
}

void Scorer::embed(const Graph& graph) {
  if (network_->shape.has_graph()) embeddings_ = std::make_shared<Matrix>(predict(*network_, graph));
}

void Scorer::modulate(const Plan::Step& step, std::span<const int> columns, float* result) const {
  const int width = step.width;
  const float* input = slots_[step.input].values.data();
  for (const int column : columns) {
    if (column >= 0 && column < embeddings_->rows) {
      const float *scale = &embeddings_->row(column)[2 * width * step.layer], *shift = scale + width;
      for (int k = 0; k < width; ++k) result[k] = input[k] * (1 + scale[k]) + shift[k];
    } else {
      std::copy_n(input, width, result);
    }
    input += width;
    result += width;
  }
}

const float* Scorer::score(const float* features, std::span<const int> columns) {
  const auto count = static_cast<int>(columns.size());
  const auto values = [&](Plan::Value value) {
    return value == Plan::none ? nullptr : slots_[value].values.data();
  };
  for (int index = plan_.graph_steps(); index < slots_.size(); ++index) {
    const Plan::Step& step = plan_.steps()[index];
    Slot& slot = slots_[index];
    slot.values.resize(std::max(slot.values.size(), columns.size() * step.width));
    if (step.kind == Kind::features) {
      kernels_.standardise(features, count, step.width, slot.weight, values(index));
    } else if (step.kind == Kind::dense) {
      kernels_.multiply(plan_.product(step, count, values, slot.weight, slot.bias), values(index));
    } else {
      modulate(step, columns, values(index));
    }
  }
  return slots_.back().values.data();
}

}  // namespace dejamip::nn
