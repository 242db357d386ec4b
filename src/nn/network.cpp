#include "nn/network.hpp"

#include <algorithm>
#include <random>

#include "nn/plan.hpp"

namespace dejamip::nn {
namespace {

/// The variance of a weight times its layer's inputs. With 2, a layer and its ReLU keep the size of a signal.
float spread_of(const std::string& name) {
  if (name.ends_with(".bias")) return 0;
  if (name.ends_with(".update2.weight") || name == "output.weight" || name == "scores.weight")
    return 0.1F;  // Skip paths lead at first.
  if (name.ends_with(".edge") || name.ends_with(".own.weight") || name.ends_with(".sent.weight")) return 0.7F;
  return 2;
}

}  // namespace

Network random_network(Shape shape, unsigned seed) {
  const Plan plan(shape);
  std::mt19937 random(seed);
  std::uniform_real_distribution<float> draw(-1, 1);
  Network network{shape};
  for (const auto& [name, size] : plan.sizes()) {
    Matrix& matrix = network.weights[name] = Matrix(size.first, size.second);
    if (is_prenorm(name)) {
      std::ranges::fill(matrix.row(matrix.rows - 1), 1);
      continue;
    }
    const float bound = std::sqrt(3 * spread_of(name) / std::max(1, matrix.rows));
    for (float& weight : matrix.values) weight = bound > 0 ? bound * draw(random) : 0;
  }
  return network;
}

}  // namespace dejamip::nn
