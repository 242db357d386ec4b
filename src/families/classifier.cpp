#include "families/classifier.hpp"

#include <algorithm>

#include "families/generators.hpp"

namespace dejamip::generators {
namespace {

constexpr int training_steps = 4000;
constexpr double learning_rate = 0.002, noise = 0.5;

/// One step of gradient descent on the hinge loss: the sum over rivals of max(0, 1 + its score - right
/// score).
void learn(Classifier& network, std::vector<double> input, int right) {
  const auto values = network.activations(std::move(input));
  std::vector<double> gradient(Classifier::classes);
  for (int rival = 0; rival < Classifier::classes; ++rival)
    if (rival != right && values.back()[rival] + 1 > values.back()[right])
      gradient[right] -= gradient[rival] = 1;
  if (gradient[right] == 0) return;
  for (int l = std::ssize(network.layers) - 1; l >= 0; --l) {
    std::vector<double> earlier(values[l].size());
    for (std::size_t n = 0; n < gradient.size(); ++n) {
      auto& [weights, bias] = network.layers[l][n];
      bias -= learning_rate * gradient[n];
      for (std::size_t k = 0; k < weights.size(); ++k) {
        if (values[l][k] > 0) earlier[k] += gradient[n] * weights[k];
        weights[k] -= learning_rate * gradient[n] * values[l][k];
      }
    }
    gradient = std::move(earlier);
  }
}

}  // namespace

Classifier::Classifier(int inputs, int width, int hidden_layers)
    : patterns(classes, std::vector<double>(inputs)) {
  Random random(0);
  for (std::vector<double>& pattern : patterns)
    for (double& value : pattern) value = random.real();
  for (int l = 0; l <= hidden_layers; ++l) {
    const int fan_in = l == 0 ? inputs : width;
    const double range = std::sqrt(6.0 / fan_in);
    for (Neuron& neuron :
         layers.emplace_back(l == hidden_layers ? classes : width, Neuron{std::vector<double>(fan_in)}))
      for (double& weight : neuron.weights) weight = random.real(-range, range);
  }
  for (int step = 0; step < training_steps; ++step)
    learn(*this, draw_input(step % classes, random), step % classes);
  for (std::vector<Neuron>& layer : layers)
    for (auto& [weights, bias] : layer) {
      std::ranges::transform(weights, weights.begin(), rounded);
      bias = rounded(bias);
    }
}

std::vector<double> Classifier::draw_input(int pattern, Random& random) const {
  std::vector<double> input = patterns[pattern];
  for (double& value : input) value = rounded(std::clamp(value + random.real(-noise, noise), 0.0, 1.0));
  return input;
}

std::vector<std::vector<double>> Classifier::activations(std::vector<double> input) const {
  std::vector<std::vector<double>> values{std::move(input)};
  for (const std::vector<Neuron>& layer : layers) {
    std::vector<double> output;
    for (const auto& [weights, bias] : layer) {
      const double sum = std::inner_product(weights.begin(), weights.end(), values.back().begin(), bias);
      output.push_back(&layer == &layers.back() ? sum : std::max(sum, 0.0));
    }
    values.push_back(std::move(output));
  }
  return values;
}

int strongest_rival(std::span<const double> scores, int right) {
  int rival = right == 0 ? 1 : 0;
  for (int k = 0; k < std::ssize(scores); ++k)
    if (k != right && scores[k] > scores[rival]) rival = k;
  return rival;
}

}  // namespace dejamip::generators
