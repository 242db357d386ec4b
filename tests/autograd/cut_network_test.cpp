#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/where.h>
#include <gtest/gtest.h>

#include "reformulate/cuts/network.hpp"
#include "support/random_cuts.hpp"

namespace dejamip::cuts {
namespace {

using at::Tensor;

Tensor matrix(const std::vector<double>& values, std::int64_t columns) {
  return at::tensor(values, at::kDouble).view({-1, columns});
}

/// One layer in the paper's triangular form. `rows` are the inequalities so far, with their sides as the last
/// column. On an equation the two forms differ by a multiple of it, which is added back.
Tensor layer_by_torch(const Deriver& base, const DenseLayer& layer, const Tensor& rows,
                      const Tensor& equation, const Tensor& weights, const Tensor& fractions) {
  const Model& model = base.model();
  const int n = model.column_count();
  std::vector<double> ways, origins, integers;
  for (int j = 0; j < n; ++j) {
    integers.push_back(model.is_integer(j));
    for (int k = 0; k < layer.width; ++k) {
      ways.push_back(layer.from_upper[j * layer.width + k] != 0 ? -1 : 1);
      origins.push_back(ways.back() > 0 ? model.lower[j] : model.upper[j]);
    }
  }
  const Tensor way = matrix(ways, layer.width), origin = matrix(origins, layer.width),
               combined = rows.t().matmul(weights);
  const Tensor a = way * combined.narrow(0, 0, n),
               side = combined[n] - (combined.narrow(0, 0, n) * origin).sum(0);
  const Tensor v =
      at::where(fractions > 0, fractions, side - side.floor()).clamp(least_fraction, most_fraction);
  const auto tri = [&](const Tensor& y) {
    const Tensor part = y - y.floor();
    return at::where(part < v, part / v, (1 - part) / (1 - v));
  };
  const auto slope = [&](const Tensor& y) { return at::where(y > 0, y / v, -y / (1 - v)); };
  const Tensor slack_part = rows.t().matmul(at::where(equation > 0, weights / (1 - v), slope(-weights)));
  const Tensor entries = way * at::where(matrix(integers, 1) > 0, tri(a), slope(a));
  return (at::cat({entries, (tri(side) + (entries * origin).sum(0)).unsqueeze(0)}) + slack_part).t();
}

TEST(CutNetwork, ItsGradientsAreAutograds) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    const Model model = testing::sampled_model(4 * seed, false).model;
    const int n = model.column_count();
    std::mt19937 random(seed);
    const Deriver base(model);
    Network network(base);
    std::vector<double> table, equations;
    for (const int side : network.sides()) {
      table.resize(table.size() + n + 1);
      for (const auto& [j, value] : model.rows[row_of(side)])
        table[table.size() - n - 1 + j] = sign_of(side) * value;
      table.back() = *base.usable(side);
      equations.push_back(base.is_equation(side));
    }
    Tensor rows = matrix(table, n + 1);
    std::vector<Tensor> weights, fractions;
    for (const auto& layer : testing::random_layers(model, 3, 4, 0.5, random)) {
      DenseLayer dense = network.to_dense(layer, network.cuts());
      for (double& weight : dense.weights)
        weight += testing::uniform(random, -0.1, 0.1);  // Away from the kinks.
      network.forward(dense);
      weights.push_back(matrix(dense.weights, dense.width).clone().requires_grad_());
      fractions.push_back(at::tensor(dense.fractions, at::kDouble).requires_grad_());
      equations.resize(rows.size(0));
      rows = at::cat(
          {rows, layer_by_torch(base, dense, rows, matrix(equations, 1), weights.back(), fractions.back())});
    }

    std::vector<double> pulls(network.cuts() * (n + 1));
    for (double& pull : pulls) pull = testing::uniform(random, -1, 1);
    (rows.narrow(0, std::ssize(network.sides()), network.cuts()) * matrix(pulls, n + 1)).sum().backward();
    for (int k = 0; k < network.cuts(); ++k)
      network.pull(k, std::span(pulls).subspan(k * (n + 1), n), 1, pulls[k * (n + 1) + n]);
    for (int l = 2; l >= 0; --l) {
      const LayerGradient gradient = network.backward(l);
      const double size = weights[l].grad().abs().max().item<double>();
      EXPECT_GT(size, 0);
      EXPECT_LT((matrix(gradient.weights, 4) - weights[l].grad()).abs().max().item<double>(), 1e-8 * size);
      EXPECT_LT(
          (at::tensor(gradient.fractions, at::kDouble) - fractions[l].grad()).abs().max().item<double>(),
          1e-8 * size);
    }
  }
}

}  // namespace
}  // namespace dejamip::cuts
