#include "nn_support/naive.hpp"

#include <algorithm>
#include <cmath>

namespace dejamip::nn {
namespace {

using Vector = std::vector<double>;

Vector relu(Vector values) {
  for (double& value : values) value = std::max(value, 0.0);
  return values;
}

Vector joined(Vector first, const Vector& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

double sigmoid(double logit) { return 1 / (1 + std::exp(-logit)); }

struct Naive {
  const Weights& weights;
  const Edges& by_row;

  [[nodiscard]] Vector linear(const std::string& name, const Vector& input) const {
    const Matrix &weight = weights.at(name + ".weight"), &bias = weights.at(name + ".bias");
    Vector output(bias.values.begin(), bias.values.end());
    for (int i = 0; i < weight.rows; ++i)
      for (int k = 0; k < weight.columns; ++k) output[k] += input.at(i) * weight(i, k);
    return output;
  }

  [[nodiscard]] Table standardised(const std::string& side, const Matrix& features) const {
    const Matrix& prenorm = weights.at("prenorm." + side);
    Table nodes(features.rows);
    for (int node = 0; node < features.rows; ++node)
      for (int k = 0; k < features.columns; ++k)
        nodes[node].push_back(
            std::clamp((double{features(node, k)} - prenorm(0, k)) * prenorm(1, k), -6.0, 6.0));
    return nodes;
  }

  [[nodiscard]] Table embedded(const std::string& side, Table nodes) const {
    for (Vector& node : nodes) node = relu(linear(side + ".embed2", relu(linear(side + ".embed1", node))));
    return nodes;
  }

  void convolve(const std::string& side, int round, Table& nodes, const Table& senders) const {
    const std::string name = "to_" + side + std::to_string(round);
    const Matrix& edge_weight = weights.at(name + ".edge");
    Table sums(nodes.size(), Vector(edge_weight.columns));
    Vector degrees(nodes.size());
    for (int row = 0; row + 1 < by_row.start.size(); ++row)
      for (int e = by_row.start[row]; e < by_row.start[row + 1]; ++e) {
        const int to = side == "rows" ? row : by_row.target[e],
                  from = side == "rows" ? by_row.target[e] : row;
        const Vector own = linear(name + ".own", nodes[to]), sent = linear(name + ".sent", senders[from]);
        const double value = double{by_row.value[e]} * weights.at("prenorm.edges")(0, 0);
        for (int k = 0; k < own.size(); ++k)
          sums[to][k] += std::max(0.0, own[k] + sent[k] + value * edge_weight(0, k));
        ++degrees[to];
      }
    const double gain = weights.at("prenorm.sum_to_" + side)(0, 0);
    for (int node = 0; node < nodes.size(); ++node) {
      for (double& sum : sums[node])
        sum *= gain * std::log2(1 + degrees[node]) / std::max(1.0, degrees[node]);
      const Vector change =
          linear(name + ".update2", relu(linear(name + ".update1", joined(sums[node], nodes[node]))));
      for (int k = 0; k < change.size(); ++k) nodes[node][k] = std::max(0.0, nodes[node][k] + change[k]);
    }
  }
};

}  // namespace

Table naive_logits(const Network& network, const Graph& graph) {
  const Naive naive{network.weights, graph.by_row};
  const Table features = naive.standardised("columns", graph.columns);
  Table columns = naive.embedded("columns", features), rows;
  if (network.shape.rounds > 0) rows = naive.embedded("rows", naive.standardised("rows", graph.rows));
  for (int round = 0; round < network.shape.rounds; ++round) {
    naive.convolve("rows", round, rows, columns);
    naive.convolve("columns", round, columns, rows);
  }
  for (int j = 0; j < columns.size(); ++j)
    columns[j] = naive.linear("output", joined(relu(naive.linear("head", columns[j])), features[j]));
  return columns;
}

Table naive_scores(const Network& network, const Example& example) {
  const Shape& shape = network.shape;
  Table scores(example.choices.column.size());
  if (shape.has_graph()) {
    const Table logits = naive_logits(network, *example.graph);
    for (int k = 0; k < scores.size(); ++k) scores[k] = logits[example.choices.column[k]];
  }
  if (!shape.has_scorer()) return scores;
  const Edges none;
  const Naive naive{network.weights, none};
  const Table features = naive.standardised("candidates", example.choices.features);
  for (int k = 0; k < scores.size(); ++k) {
    Vector hidden = features[k];
    for (int layer = 0, width = shape.scorer.width; layer < shape.scorer.layers; ++layer) {
      hidden = relu(naive.linear("candidates.embed" + std::to_string(layer + 1), hidden));
      for (int unit = 0; unit < width && shape.has_graph(); ++unit)
        hidden[unit] +=
            hidden[unit] * scores[k][2 * layer * width + unit] + scores[k][(2 * layer + 1) * width + unit];
    }
    scores[k] = naive.linear("scores", joined(hidden, features[k]));
  }
  return scores;
}

double naive_choice_loss(const Network& network, const Example& example) {
  const Table scores = naive_scores(network, example);
  const std::vector<int>& start = example.choices.start;
  double choice = 0, choice_weight = 0, others = 0, other_weight = 0;
  for (int node = 0; node + 1 < start.size(); ++node) {
    double sum = 0;
    for (int k = start[node]; k < start[node + 1]; ++k) sum += std::exp(scores[k][0]);
    choice_weight += example.weights(start[node], 0);
    for (int k = start[node]; k < start[node + 1]; ++k) {
      choice -= example.weights(k, 0) * example.targets(k, 0) * std::log(std::exp(scores[k][0]) / sum);
      for (int output = 1; output < scores[k].size(); ++output) {
        const double target = example.targets(k, output), chance = sigmoid(scores[k][output]);
        others -=
            example.weights(k, output) * (target * std::log(chance) + (1 - target) * std::log(1 - chance));
        other_weight += example.weights(k, output);
      }
    }
  }
  return choice / choice_weight + others / other_weight;
}

double naive_loss(const Network& network, const Example& example, const std::vector<float>& coverages) {
  const Table logits = naive_logits(network, *example.graph);
  const int predictions = example.targets.columns;
  const auto risk = [&](const auto& acceptance) {
    double entropy = 0, total = 0;
    for (int j = 0; j < logits.size(); ++j)
      for (int k = 0; k < predictions; ++k) {
        const double target = example.targets(j, k), weight = example.weights(j, k) * acceptance(j);
        entropy -= weight * (target * std::log(sigmoid(logits[j][k])) +
                             (1 - target) * std::log(sigmoid(-logits[j][k])));
        total += weight;
      }
    return entropy / total;
  };
  double loss = risk([](int) { return 1.0; });
  for (int head = 0; head < coverages.size(); ++head) {
    const auto acceptance = [&](int j) { return sigmoid(logits[j][predictions + head]); };
    double accepted = 0, labelled = 0;
    for (int j = 0; j < logits.size(); ++j) {
      if (std::ranges::max(example.weights.row(j)) == 0) continue;
      accepted += acceptance(j);
      ++labelled;
    }
    const double shortfall = std::max(0.0, coverages[head] - accepted / labelled);
    loss += (risk(acceptance) + 32 * shortfall * shortfall) / coverages.size();
  }
  return loss;
}

double largest_error(const Matrix& found, const Table& expected) {
  if (found.rows != expected.size()) return INFINITY;
  double largest = 0;
  for (int j = 0; j < found.rows; ++j) {
    if (found.columns != expected[j].size()) return INFINITY;
    for (int k = 0; k < found.columns; ++k) {
      if (std::isnan(found(j, k))) return INFINITY;
      largest = std::max(largest, std::abs(found(j, k) - expected[j][k]) / (1 + std::abs(expected[j][k])));
    }
  }
  return largest;
}

}  // namespace dejamip::nn
