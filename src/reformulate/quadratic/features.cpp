#include "reformulate/quadratic/features.hpp"

#include <algorithm>
#include <cmath>

namespace dejamip::quadratic {

std::span<const Feature> objective_features() {
  static constexpr auto all = std::to_array<Feature>({{"log columns"},
                                                      {"binaries"},
                                                      {"general integers"},
                                                      {"log products"},
                                                      {"log products per column"},
                                                      {"density of the products"},
                                                      {"products of two binaries"},
                                                      {"products that cost"},
                                                      {"terms that stay quadratic"},
                                                      {"largest degree"},
                                                      {"others with a square"},
                                                      {"columns with a linear cost"},
                                                      {"linear over quadratic costs"},
                                                      {"rows per column"},
                                                      {"density of the rows"},
                                                      {"equations"},
                                                      {"rank"},
                                                      {"negative eigenvalues"},
                                                      {"least over largest eigenvalue"}});
  return all;
}

std::vector<float> describe(const Objective& objective) {
  const Model& model = objective.base;
  const double columns = model.column_count(), rows = model.row_count(), products = objective.products.size();
  std::vector<double> degree(model.column_count());
  double binaries = 0, of_binaries = 0, costly = 0, squares = 0, priced = 0, linear = 0, quadratic = 0,
         equations = 0;
  for (const auto& [binary, other, value] : objective.products) {
    ++degree[binary];
    ++degree[other];
    of_binaries += model.is_binary(other);
    costly += value > 0;
    quadratic += std::abs(value);
  }
  for (const QuadraticTerm& term : model.quadratic_cost) squares += term.first == term.second;
  for (int j = 0; j < model.column_count(); ++j) {
    binaries += model.is_binary(j);
    priced += model.cost[j] != objective.folded[j];
    linear += std::abs(model.cost[j]);
  }
  for (int i = 0; i < model.row_count(); ++i) equations += model.row_lower[i] == model.row_upper[i];
  const std::vector<double> values = spectrum(objective);
  const double size = values.empty() ? 0 : std::max(-values.front(), values.back());
  const auto beyond = [&](double sign) {
    return share(std::ranges::count_if(values, [&](double value) { return sign * value > 1e-7 * size; }),
                 values.size());
  };
  return as_floats({std::log2(columns), binaries / columns, (model.integer_count() - binaries) / columns,
                    std::log2(1 + products), std::log2((1 + products) / columns),
                    2 * products / (columns * columns), share(of_binaries, products), share(costly, products),
                    share(model.quadratic_cost.size(), products + model.quadratic_cost.size()),
                    std::ranges::max(degree) / columns, share(squares, columns - binaries), priced / columns,
                    share(linear, linear + quadratic), rows / columns,
                    share(model.rows.nonzeros(), rows * columns), share(equations, rows),
                    beyond(1) + beyond(-1), values.empty() ? 0.5 : beyond(-1),
                    values.empty() ? -1 : share(values.front(), size)});
}

}  // namespace dejamip::quadratic
