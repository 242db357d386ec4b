#include "techniques/branching/lessons.hpp"

#include <algorithm>
#include <random>

#include "features/branching.hpp"

namespace dejamip::branching {
namespace {

/// Of one step of a scorer's fit.
constexpr int candidates_per_example = 768;
/// A candidate's target is its score to this power, over the sum. Nair et al. 2020 have 1, and the expert's
/// choice alone is the limit.
constexpr float sharpness = 4;

void append_row(nn::Matrix& matrix, std::span<const float> row) {
  matrix.columns = static_cast<int>(row.size());
  matrix.values.insert(matrix.values.end(), row.begin(), row.end());
  ++matrix.rows;
}

/// Adds the sample's candidates that have a score, and then as another node those that have a way up or down.
void add_sample(const Sample& sample, const nn::Shape& shape, bool for_native, nn::Example& example) {
  nn::Choices& choices = example.choices;
  const std::vector<int>& columns = shape.has_scorer() ? sample.root_columns : sample.graph_columns;
  for (const int output : {choice_output, optimum_output}) {
    const std::vector<float>& labels = output == choice_output ? sample.scores : sample.ups;
    const auto usable = [&](int k) { return labels[k] != Sample::unknown && columns[k] >= 0; };
    float sum = 0;
    for (int k = 0; k < labels.size(); ++k) sum += usable(k) ? std::pow(labels[k], sharpness) : 0;
    for (int k = 0; k < labels.size(); ++k) {
      if (!usable(k)) continue;
      std::array<float, outputs> targets{}, weights{};
      targets[output] =
          output == optimum_output ? labels[k] : std::pow(labels[k], sharpness) / std::max(sum, 1.0F);
      weights[output] = 1;
      if (output == choice_output) {
        targets[balance_output] = sample.balances[k];
        weights[balance_output] = labels[k];  // Only a good candidate's children are ever made.
      }
      append_row(example.targets, targets);
      append_row(example.weights, weights);
      choices.column.push_back(columns[k]);
      if (!shape.has_scorer()) continue;
      append_row(choices.features, sample.features.row(k).first(shape.scorer.features));
      if (!for_native) choices.features(choices.features.rows - 1, CandidateFeatures::edge_weight) = 0;
    }
    if (choices.column.size() > choices.start.back())
      choices.start.push_back(static_cast<int>(choices.column.size()));
  }
}

}  // namespace

nn::Lesson lesson_of(const nn::Shape& shape, std::span<const Tree* const> trees, bool for_native,
                     unsigned seed) {
  // The samples of one step must share a graph.
  std::vector<std::pair<std::shared_ptr<nn::Graph>, std::vector<const Sample*>>> groups(
      shape.has_graph() ? 0 : 1);
  for (const Tree* tree : trees) {
    if (shape.has_graph() && shape.has_scorer()) {
      if (!tree->root) continue;
      groups.push_back({tree->root, {}});
    }
    for (const Sample& sample : tree->samples) {
      if (shape.has_scorer()) {
        groups.back().second.push_back(&sample);
      } else if (sample.graph) {
        groups.push_back({sample.graph, {&sample}});
      }
    }
  }
  nn::Lesson lesson{.shape = shape, .seed = seed};
  std::mt19937 random(seed);
  for (auto& [graph, samples] : groups) {
    std::ranges::shuffle(samples, random);
    for (auto next = samples.begin(); next != samples.end();) {
      nn::Example example{graph};
      while (next != samples.end() && example.targets.rows < candidates_per_example)
        add_sample(**next++, shape, for_native, example);
      if (example.choices.nodes() > 0) lesson.examples.push_back(std::move(example));
    }
  }
  return lesson;
}

}  // namespace dejamip::branching
