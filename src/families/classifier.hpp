#pragma once
#include <span>
#include <vector>

#include "families/random.hpp"

namespace dejamip::generators {

/// A ReLU network, trained to tell ten patterns apart under noise. It depends on its sizes alone.
struct Classifier {
  static constexpr int classes = 10;
  struct Neuron {
    std::vector<double> weights;
    double bias = 0;
  };
  /// The last layer gives each class a score, and has no ReLU.
  std::vector<std::vector<Neuron>> layers;
  std::vector<std::vector<double>> patterns;

  Classifier(int inputs, int width, int hidden_layers);

  /// A noisy copy of a pattern, within the unit cube.
  [[nodiscard]] std::vector<double> draw_input(int pattern, Random& random) const;
  /// The input, then the output of each layer.
  [[nodiscard]] std::vector<std::vector<double>> activations(std::vector<double> input) const;
};

/// The class with the highest score, other than `right`.
[[nodiscard]] int strongest_rival(std::span<const double> scores, int right);

}  // namespace dejamip::generators
