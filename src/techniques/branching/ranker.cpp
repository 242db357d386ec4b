#include "techniques/branching/ranker.hpp"

#include "nn/stored.hpp"

namespace dejamip::branching {
namespace {

/// The scorer's last layer sees the standardised features too, so a tilt costs nothing at a node.
void add_tilt(std::span<const double> tilt, nn::Network& network) {
  const nn::Matrix& prenorm = network.weights.at(nn::feature_prenorm(nn::Side::candidates));
  nn::Matrix& weights = network.weights.at("scores.weight");
  const int first = weights.rows - prenorm.columns;
  for (int k = 0; k < tilt.size(); ++k)
    weights(first + k, choice_output) += static_cast<float>(tilt[k] / prenorm(1, k));
}

/// Of making an LP's graph and running a graph network on it.
double graph_operations(const Model& model) {
  return 3e4 + 250.0 * (model.column_count() + model.row_count()) + 15.0 * model.rows.nonzeros();
}

}  // namespace

std::optional<Ranker> Ranker::from_part(const Part& part) {
  const Form form = Form::from_part(part);
  std::optional<nn::Network> network = nn::load(part);
  if (!network) return std::nullopt;
  if (kind_of(network->shape) != Kind::gcnn) add_tilt(form.tilt, *network);
  return Ranker(*std::move(network));
}

Ranker::Ranker(nn::Network network) : network_(std::make_shared<nn::Network>(std::move(network))) {
  if (network_->shape.has_scorer()) scorer_.emplace(network_);
}

void Ranker::run_graph_network(BranchNode& node) {
  const NodeLp lp = node.lp();
  const nn::Matrix columns = nn::predict(*network_, graph_of(lp));
  logits_.clear();
  for (const int j : lp.candidates)
    logits_.insert(logits_.end(), columns.row(j).begin(), columns.row(j).end());
  operations_ = graph_operations(lp.model);
}

void Ranker::rank(BranchNode& node) {
  if (!scorer_) return run_graph_network(node);
  operations_ = 0;
  if (!features_) {
    const NodeLp root = node.lp();
    features_.emplace(root);
    if (network_->shape.has_graph()) scorer_->embed(graph_of(root));
    operations_ = graph_operations(root.model) * (network_->shape.has_graph() ? 1 : 0.3);
  }
  const nn::Matrix& features = features_->describe(node, network_->shape.scorer.features);
  const float* scores = scorer_->score(features.values.data(), features_->root_columns());
  logits_.assign(scores, scores + features.rows * outputs);
  operations_ += features_->operations() + 100 + 0.03 * features.rows * scorer_->operations();
}

float pseudocost_score(const BranchCandidate& candidate, float unit) {
  const auto [down, up] = expected_gains(candidate);
  return (down / unit + 1e-3F) * (up / unit + 1e-3F);
}

}  // namespace dejamip::branching
