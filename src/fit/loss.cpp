#include "fit/loss.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/softplus.h>

#include "fit/tensors.hpp"

namespace dejamip::nn {
namespace {

using at::Tensor;

constexpr double coverage_penalty = 32;  ///< SelectiveNet's lambda (Geifman and El-Yaniv 2019).
constexpr double largest_logit = 30;     ///< Its exponential and their sums are safe as floats.
constexpr double tiny = 1e-30;

}  // namespace

Labels::Labels(const Example& example, const std::vector<float>& coverages, at::Device device)
    : coverages_(borrow(coverages).to(device)) {
  Tensor targets = borrow(example.targets).t(), given = borrow(example.weights).t().to(at::kDouble);
  if (const Choices& choices = example.choices; choices.nodes() > 0) {
    std::vector<std::int64_t> nodes;
    for (int node = 0; node < choices.nodes(); ++node) nodes.resize(choices.start[node + 1], node);
    node_ = borrow(nodes).clone().to(device);
    const Tensor weighted = given[0] * targets[0];
    choice_targets_ = (weighted / (weighted.sum() + tiny)).to(device, at::kFloat);
    node_weights_ = choice_targets_.new_zeros({choices.nodes()}).index_add_(0, node_, choice_targets_);
    targets = targets.slice(0, 1);
    given = given.slice(0, 1);
  }
  targets_ = targets.contiguous().to(device);
  weights_ = (given.contiguous() / (given.sum() + tiny)).to(device, at::kFloat);
  column_weights_ = weights_.sum(0);
  labelled_ = given.sum(0).gt(0).to(device, at::kFloat);
  labelled_ /= labelled_.sum();
}

/// The cross-entropy of a softmax over each node's candidates.
Tensor Labels::choice_loss(const Tensor& logits) const {
  const Tensor bounded = logits.clamp(-largest_logit, largest_logit);
  const Tensor sums = bounded.new_zeros(node_weights_.sizes()).index_add(0, node_, bounded.exp());
  return node_weights_.dot(sums.log()) - choice_targets_.dot(bounded);
}

/// For coverage C, with y the selective head's probability, SelectiveNet's loss is the mean cross-entropy
/// weighted by y as well, plus lambda * max(0, C - mean y)^2.
Tensor Labels::selective_loss(const Tensor& heads, const Tensor& entropies) const {
  const Tensor accepted = heads.sigmoid();
  const Tensor risks = (accepted * entropies).sum(1) / ((accepted * column_weights_).sum(1) + 1e-6);
  const Tensor shortfalls = (coverages_ - (accepted * labelled_).sum(1)).relu();
  return (risks + coverage_penalty * shortfalls.square()).mean();
}

Tensor Labels::loss(const Tensor& logits) const {
  const auto parts =
      logits.t().contiguous().split_with_sizes({node_.defined(), targets_.size(0), coverages_.size(0)});
  const Tensor &choice = parts[0], &predictions = parts[1], &heads = parts[2];
  const Tensor entropies = (weights_ * (at::softplus(predictions) - targets_ * predictions)).sum(0);
  if (node_.defined()) return entropies.sum() + choice_loss(choice.view({-1}));
  return heads.size(0) == 0 ? entropies.sum() : entropies.sum() + selective_loss(heads, entropies);
}

}  // namespace dejamip::nn
