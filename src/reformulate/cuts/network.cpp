#include "reformulate/cuts/network.hpp"

#include <algorithm>
#include <cmath>

namespace dejamip::cuts {
namespace {

void add_multiple(double* __restrict to, const double* __restrict from, double factor, int width) {
#pragma omp simd
  for (int k = 0; k < width; ++k) to[k] += factor * from[k];
}

double inner(const double* first, const double* second, int width) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int k = 0; k < width; ++k) sum += first[k] * second[k];
  return sum;
}

bool all_zero(const double* values, int width) {
  return std::all_of(values, values + width, [](double value) { return value == 0; });
}

}  // namespace

Network::Network(const Deriver& base)
    : base_(base), columns_(base.model().column_count()), input_of_side_(2 * base.model().row_count(), -1) {
  for (int side = 0; side < input_of_side_.size(); ++side)
    if (base.usable(side) && (sign_of(side) > 0 || !base.is_equation(side))) {
      input_of_side_[side] = static_cast<int>(sides_.size());
      sides_.push_back(side);
    }
}

std::pair<int, double> Network::input_of(int side) const {
  const int rows = base_.model().row_count();
  if (row_of(side) >= rows) return {static_cast<int>(sides_.size()) + row_of(side) - rows, 1};
  return sign_of(side) < 0 && base_.is_equation(side) ? std::pair(input_of_side_[side - 1], -1.0)
                                                      : std::pair(input_of_side_[side], 1.0);
}

DenseLayer Network::to_dense(std::span<const Multipliers> layer, int earlier) const {
  const int width = static_cast<int>(layer.size());
  DenseLayer dense{width,
                   std::vector<double>((sides_.size() + earlier) * width),
                   {},
                   std::vector<std::uint8_t>(columns_ * layer.size())};
  for (int k = 0; k < width; ++k) {
    for (const auto& [side, weight] : layer[k].weights) {
      if (const auto [input, sign] = input_of(side); input >= 0)
        dense.weights[input * width + k] += sign * weight;
    }
    dense.fractions.push_back(layer[k].fraction);
    for (const int j : layer[k].from_upper) dense.from_upper[j * width + k] = 1;
  }
  return dense;
}

std::vector<Multipliers> Network::to_sparse(const DenseLayer& layer) const {
  std::vector<Multipliers> sparse(layer.width);
  const int inputs = static_cast<int>(sides_.size()), rows = base_.model().row_count();
  for (int at = 0; at < layer.weights.size(); ++at)
    if (const int input = at / layer.width; layer.weights[at] != 0)
      sparse[at % layer.width].weights.push_back(
          {input < inputs ? sides_[input] : side_of(rows + input - inputs, false), layer.weights[at]});
  for (int at = 0; at < layer.from_upper.size(); ++at)
    if (layer.from_upper[at] != 0) sparse[at % layer.width].from_upper.push_back(at / layer.width);
  for (int k = 0; k < layer.width; ++k) sparse[k].fraction = layer.fractions[k];
  return sparse;
}

std::pair<const Network::Pass&, int> Network::locate(int index) const {
  const Pass* pass = passes_.data();
  while (index >= pass->first_cut + pass->layer.width) ++pass;
  return {*pass, index - pass->first_cut};
}

void Network::for_entries(int input, const auto& visit) const {
  if (input < sides_.size()) {
    const int side = sides_[input];
    for (const auto& [j, value] : base_.model().rows[row_of(side)]) visit(j, sign_of(side) * value);
    return visit(columns_, *base_.usable(side));
  }
  const auto [pass, k] = locate(input - static_cast<int>(sides_.size()));
  for (int j = 0; j <= columns_; ++j) visit(j, pass.output[j * pass.layer.width + k]);
}

std::pair<double, double> Network::orientation(const DenseLayer& layer, int column, int cut) const {
  const Model& model = base_.model();
  if (base_.uses_upper(column, layer.from_upper[column * layer.width + cut] != 0))
    return {-1, model.upper[column]};
  return {1, std::isinf(model.lower[column]) ? 0 : model.lower[column]};
}

void Network::forward(const DenseLayer& layer) {
  if (passes_.size() == depth_) passes_.emplace_back();
  Pass& pass = passes_[depth_++];
  const int width = layer.width, inputs = static_cast<int>(sides_.size()) + cuts_;
  pass.layer = layer;
  pass.first_cut = cuts_;
  for (std::vector<double>* array : {&pass.combined, &pass.output, &pass.pulls})
    array->assign((columns_ + 1) * width, 0);
  std::vector<double> slack_weights(width);
  for (int input = 0; input < inputs; ++input) {
    const double* weights = layer.weights.data() + input * width;
    if (all_zero(weights, width)) continue;
    for (int k = 0; k < width; ++k) slack_weights[k] = is_equation(input) ? 0 : std::max(-weights[k], 0.0);
    for_entries(input, [&](int j, double value) {
      operations_ += 1 + 0.5 * width;
      if (value == 0) return;
      add_multiple(&pass.combined[j * width], weights, value, width);
      add_multiple(&pass.output[j * width], slack_weights.data(), value, width);
    });
  }

  double *const side = pass.combined.data() + columns_ * width, *const lower =
                                                                    pass.output.data() + columns_ * width;
  for (int j = 0; j < columns_; ++j)
    for (int k = 0; k < width; ++k) side[k] -= pass.combined[j * width + k] * orientation(layer, j, k).second;
  pass.fractions.resize(width);
  std::vector<double> scales(width);
  for (int k = 0; k < width; ++k) {
    const double v = pass.fractions[k] = usable_fraction(layer.fractions[k], side[k]);
    scales[k] = 1 / (v * (1 - v));
    lower[k] += round_coefficient(side[k], v, true);
  }
  for (int j = 0; j < columns_; ++j)
    for (int k = 0, at = j * width; k < width; ++k, ++at) {
      if (pass.combined[at] != 0) {
        const auto [way, origin] = orientation(layer, j, k);
        const double rounded =
            way * round_coefficient(way * pass.combined[at], pass.fractions[k], base_.model().is_integer(j));
        pass.output[at] += rounded;
        lower[k] += rounded * origin;
      }
      pass.output[at] *= scales[k];
    }
  for (int k = 0; k < width; ++k) lower[k] *= scales[k];
  operations_ += 12.0 * columns_ * width + 2.0 * inputs * width;
  cuts_ += width;
}

Cut Network::cut(int index) const {
  const auto [pass, k] = locate(index);
  const int width = pass.layer.width;
  double largest = 1e-3;
  for (int j = 0; j < columns_; ++j) largest = std::max(largest, std::abs(pass.output[j * width + k]));
  Cut result{.lower = pass.output[columns_ * width + k]};
  for (int j = 0; j < columns_; ++j)
    if (const double value = pass.output[j * width + k]; std::abs(value) > 1e-11 * largest)
      result.entries.push_back({j, value});
  return result.entries.empty() ? Cut{} : result;
}

void Network::pull(int index, std::span<const double> by_entry, double factor, double by_lower) {
  const auto [found, k] = locate(index);
  Pass& pass = passes_[&found - passes_.data()];
  for (int j = 0; j < by_entry.size(); ++j) pass.pulls[j * pass.layer.width + k] += factor * by_entry[j];
  pass.pulls[columns_ * pass.layer.width + k] += by_lower;
}

/// Turns the pulls into derivatives by the slack part, and returns those by the combination. Sets the
/// fractions'.
std::vector<double> Network::through_rounding(Pass& pass, LayerGradient& gradient) const {
  const DenseLayer& layer = pass.layer;
  const int width = layer.width, last = columns_ * width;
  std::vector<double>&by_fraction = gradient.fractions, by_combined(pass.pulls.size()), scales(width);
  by_fraction.assign(width, 0);
  for (int k = 0; k < width; ++k) scales[k] = 1 / (pass.fractions[k] * (1 - pass.fractions[k]));
  for (int j = 0; j <= columns_; ++j)
    for (int k = 0, at = j * width; k < width; ++k, ++at) {
      pass.pulls[at] *= scales[k];
      by_fraction[k] += pass.pulls[at] * pass.output[at] * (2 * pass.fractions[k] - 1);
    }
  for (int j = 0; j < columns_; ++j)
    for (int k = 0, at = j * width; k < width; ++k, ++at) {
      const auto [way, origin] = orientation(layer, j, k);
      const double by_rounded = pass.pulls[at] + pass.pulls[last + k] * origin;
      if (by_rounded == 0) continue;
      const double a = way * pass.combined[at], whole = std::floor(a);
      const bool integer = base_.model().is_integer(j),
                 rising = integer ? a - whole < pass.fractions[k] : a > 0;
      if (rising) by_combined[at] = by_rounded;
      if (integer) by_fraction[k] += way * by_rounded * (whole + !rising);
    }
  for (int k = 0; k < width; ++k) {
    const double side = pass.combined[last + k], whole = std::floor(side), v = pass.fractions[k];
    const bool rising = side - whole < v;
    by_fraction[k] += pass.pulls[last + k] * (whole + !rising);
    by_combined[last + k] = (rising ? pass.pulls[last + k] : 0) +
                            (layer.fractions[k] == 0 && v == side - whole ? by_fraction[k] : 0);
    if (v != layer.fractions[k]) by_fraction[k] = 0;
  }
  for (int j = 0; j < columns_; ++j)
    for (int k = 0; k < width; ++k)
      by_combined[j * width + k] -= by_combined[last + k] * orientation(layer, j, k).second;
  return by_combined;
}

LayerGradient Network::backward(int layer, bool on_support) {
  Pass& pass = passes_[layer];
  const int width = pass.layer.width, own = static_cast<int>(sides_.size());
  LayerGradient gradient{std::vector<double>(pass.layer.weights.size()),
                         std::vector<double>(pass.layer.weights.size())};
  const std::vector<double> by_combined = through_rounding(pass, gradient);
  std::vector<double> slack_weights(width);
  for (int input = 0; input < own + pass.first_cut && width > 0; ++input) {
    const double* weights = &pass.layer.weights[input * width];
    const bool idle = all_zero(weights, width);
    if (idle && on_support) continue;
    double *const slopes = &gradient.weights[input * width], *const kinks = &gradient.kinks[input * width];
    for_entries(input, [&](int j, double value) {
      operations_ += 1 + 0.5 * width;
      if (value == 0) return;
      add_multiple(slopes, &by_combined[j * width], value, width);
      if (!is_equation(input)) add_multiple(kinks, &pass.pulls[j * width], value, width);
    });
    for (int k = 0; k < width; ++k) {
      slack_weights[k] = std::max(-weights[k], 0.0);
      if (weights[k] < 0) slopes[k] -= kinks[k];
    }
    if (input < own || idle) continue;
    const auto [found, k] = locate(input - own);
    Pass& earlier = passes_[&found - passes_.data()];
    for (int j = 0; j <= columns_; ++j)
      earlier.pulls[j * earlier.layer.width + k] +=
          inner(weights, &by_combined[j * width], width) +
          inner(slack_weights.data(), &pass.pulls[j * width], width);
  }
  operations_ += 15.0 * columns_ * width;
  return gradient;
}

}  // namespace dejamip::cuts
