#pragma once
#include <span>
#include <vector>

#include "nn/graph.hpp"

namespace dejamip::nn {

/// Boosted decision trees for a yes or a no. XGBoost grows them, in dejamip-fit; solving needs only this.
struct Forest {
  struct Node {
    int feature;      ///< Or -1 in a leaf.
    float value;      ///< The threshold, or what a leaf adds to the log-odds.
    int below, rest;  ///< The nodes for a feature below the threshold, and for any other. They come later.
  };
  std::vector<Node> nodes;
  std::vector<int> roots;

  /// A half if there are no trees.
  [[nodiscard]] double probability(std::span<const float> features) const;
  /// Whether every walk ends in a leaf, and looks at no more than this many features.
  [[nodiscard]] bool is_sound(std::size_t features) const;
};

/// Labelled rows to grow a forest on.
struct ForestLesson {
  Matrix rows;
  std::vector<float> labels, weights;  ///< For each row: 0 or 1, and how much it matters.
  std::vector<int> trends;  ///< For each feature: 1 or -1 if the odds may only rise or fall with it, else 0.
  int trees = 100, depth = 3;

  void add(std::span<const float> row, bool label, double weight);
};

}  // namespace dejamip::nn
