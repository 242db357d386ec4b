#include "solve/primal/cost_fixing.hpp"

#include <cmath>

namespace dejamip {

std::optional<Model> fixed_by_reduced_costs(const Model& model, const Model& whole,
                                            std::span<const double> duals, double objective) {
  std::vector<double> reduced = whole.cost, scale(whole.column_count());
  double bound = 0, magnitude = std::abs(objective);
  const auto add = [&](double term) {
    bound += term;
    magnitude += std::abs(term);
  };
  for (int i = 0; i < duals.size(); ++i) {
    const double side = duals[i] > 0 ? whole.row_lower[i] : whole.row_upper[i];
    if (duals[i] == 0 || !std::isfinite(side)) continue;
    add(duals[i] * side);
    for (const auto& [j, value] : whole.rows[i]) {
      reduced[j] -= duals[i] * value;
      scale[j] += std::abs(duals[i] * value);
    }
  }
  for (int j = 0; j < whole.column_count(); ++j) {
    const double side = reduced[j] > 0 ? whole.lower[j] : whole.upper[j];
    // A basic column's reduced cost is zero but for rounding.
    if (std::isinf(side) && std::abs(reduced[j]) <= 1e-11 * scale[j]) reduced[j] = 0;
    if (reduced[j] != 0) add(reduced[j] * side);
  }
  // The margin covers rounding, and solutions that use their tolerances.
  const double room = objective - bound + 1e-6 * (1 + magnitude);
  if (!(room >= 0 && room < infinity)) return std::nullopt;

  std::optional<Model> fixed;
  for (int j = 0; j < whole.column_count(); ++j) {
    if (!whole.is_integer(j) || reduced[j] == 0) continue;
    const double reach = room / std::abs(reduced[j]);
    if (reach >= whole.upper[j] - whole.lower[j] || reach > 1e6) continue;
    if (!fixed) fixed = model;
    if (reduced[j] > 0) {
      fixed->upper[j] = std::floor(whole.lower[j] + reach);
    } else {
      fixed->lower[j] = std::ceil(whole.upper[j] - reach);
    }
  }
  return fixed;
}

}  // namespace dejamip
