#include <algorithm>

#include "families/classifier.hpp"
#include "families/generators.hpp"

namespace dejamip::generators {
namespace {

constexpr double radius = 0.05;

/// Adds the column weights . inputs + bias, with the bounds of interval arithmetic rounded outwards.
int add_sum(Model& model, const Classifier::Neuron& neuron, std::span<const int> inputs,
            const std::string& name) {
  double low = neuron.bias, high = neuron.bias;
  std::vector<Entry> terms;
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    const double weight = neuron.weights[k];
    low += weight * (weight > 0 ? model.lower : model.upper)[inputs[k]];
    high += weight * (weight > 0 ? model.upper : model.lower)[inputs[k]];
    terms.push_back({inputs[k], -weight});
  }
  const int sum =
      model.add_column(0, rounded(low - 1e-4), rounded(high + 1e-4), ColumnType::continuous, name);
  terms.push_back({sum, 1});
  add_row(model, neuron.bias, std::move(terms), neuron.bias, "define_" + name);
  return sum;
}

/// Adds the column max(0, sum). Where the bounds decide the sign, they fix the binary.
int add_relu(Model& model, int sum, int layer, int neuron) {
  const double low = model.lower[sum], high = model.upper[sum];
  const int output = model.add_column(0, std::max(low, 0.0), std::max(high, 0.0), ColumnType::continuous,
                                      label("relu", {layer, neuron}));
  const int active =
      model.add_column(0, low >= 0, high > 0, ColumnType::integer, label("active", {layer, neuron}));
  add_row(model, 0, {{output, 1}, {sum, -1}}, infinity, label("above_sum", {layer, neuron}));
  add_row(model, -infinity, {{output, 1}, {sum, -1}, {active, -low}}, 0 - low,
          label("if_active", {layer, neuron}));
  add_row(model, -infinity, {{output, 1}, {active, -high}}, 0, label("if_inactive", {layer, neuron}));
  return output;
}

}  // namespace

/// How far the strongest rival's score can rise above the right class's, near one input of a fixed network.
/// The formulation is the big-M one of Tjeng, Xiao and Tedrake (2019).
Model verification(Size size, Random& random) {
  const int inputs = size[0], width = size[1], depth = size[2];
  require(depth <= 8, "interval bounds are of no use beyond 8 layers");
  require(width * (inputs + 1.0 * width * depth) <= 5e5,
          "the network may have half a million weights at most");
  const Classifier network(inputs, width, depth);
  const int right = random.index(Classifier::classes);
  const std::vector<double> centre = network.draw_input(right, random);

  Model model{.maximize = true};
  std::vector<int> columns(inputs);
  for (int k = 0; k < inputs; ++k)
    columns[k] = model.add_column(0, rounded(std::max(0.0, centre[k] - radius)),
                                  rounded(std::min(1.0, centre[k] + radius)), ColumnType::continuous,
                                  label("input", {k}));
  for (int l = 0; l <= depth; ++l) {
    std::vector<int> outputs;
    for (int n = 0; n < std::ssize(network.layers[l]); ++n) {
      const int sum = add_sum(model, network.layers[l][n], columns,
                              l < depth ? label("sum", {l, n}) : label("score", {n}));
      outputs.push_back(l < depth ? add_relu(model, sum, l, n) : sum);
    }
    columns = std::move(outputs);
  }
  model.cost[columns[right]] = -1;
  model.cost[columns[strongest_rival(network.activations(centre).back(), right)]] = 1;
  return model;
}

}  // namespace dejamip::generators
