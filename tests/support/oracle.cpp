#include "support/oracle.hpp"

#include <cmath>
#include <random>

namespace dejamip::testing {

void for_each_feasible_point(const Model& model, const std::function<void(std::span<const double>)>& visit) {
  std::vector<double> x = model.lower;
  for (int j = 0; j < x.size(); ++j)
    if (model.lower[j] > model.upper[j]) return;
  while (true) {
    bool feasible = true;
    for (int i = 0; feasible && i < model.row_count(); ++i) {
      double activity = 0;
      for (const Entry& entry : model.rows[i]) activity += entry.value * x[entry.index];
      const double slack = 1e-9 * (1 + std::abs(activity));
      feasible = activity >= model.row_lower[i] - slack && activity <= model.row_upper[i] + slack;
    }
    if (feasible) visit(x);
    int j = 0;
    for (; j < x.size() && x[j] >= model.upper[j]; ++j) x[j] = model.lower[j];
    if (j == x.size()) return;
    ++x[j];
  }
}

std::optional<double> optimum_by_enumeration(const Model& model) {
  std::optional<double> best;
  for_each_feasible_point(model, [&](std::span<const double> x) {
    double value = model.offset;
    for (int j = 0; j < x.size(); ++j) value += model.cost[j] * x[j];
    if (!best || (model.maximize ? value > *best : value < *best)) best = value;
  });
  return best;
}

Model random_model(unsigned seed, const RandomShape& shape) {
  std::mt19937 random(seed);
  const auto between = [&](int low, int high) { return low + static_cast<int>(random() % (high - low + 1)); };
  const auto chance = [&](double p) { return between(0, 999) < 1000 * p; };
  const int largest = chance(0.4) ? 2 : 20;  // Small numbers give ties, and so degenerate vertices.
  const double cost_unit = chance(0.5) ? 1 : 0.37;
  const double density = chance(0.5) ? 0.7 : std::min(0.4, 5.0 / shape.columns);

  Model model;
  std::vector<double> planted;
  for (int j = 0; j < shape.columns; ++j) {
    const bool continuous = chance(shape.continuous_share), binary = !continuous && chance(0.7);
    double lower = binary ? 0 : between(-2, 1);
    double upper = binary ? 1 : lower + between(0, continuous ? 9 : 3);
    planted.push_back(between(static_cast<int>(lower), static_cast<int>(upper)));
    if (continuous && shape.free_columns && chance(0.3)) lower = -infinity;
    if (continuous && shape.free_columns && chance(0.4)) upper = infinity;
    model.add_column(cost_unit * between(-largest, largest), lower, upper,
                     continuous ? ColumnType::continuous : ColumnType::integer);
  }
  for (int i = 0; i < shape.rows; ++i) {
    const double scale = shape.badly_scaled ? std::pow(10.0, between(-2, 4)) : 1;
    const int least = chance(0.5) ? 0 : -largest;
    std::vector<Entry> entries;
    for (int j = 0; j < shape.columns; ++j)
      if (const int value = between(least, largest); value != 0 && chance(density))
        entries.push_back({j, scale * value});
    const double centre = dot(entries, planted) + (chance(0.3 / shape.rows) ? scale * between(-3, 3) : 0);
    const int kind = between(0, 9);  // 0 is an equation and 1 a range.
    const double below = kind == 0 ? 0 : kind < 6 ? between(0, largest) / 2.0 : infinity;
    const double above = kind == 0 ? 0 : kind == 1 || kind >= 6 ? between(0, largest) / 2.0 : infinity;
    model.add_row(centre - scale * below, entries, centre + scale * above);
  }
  return model;
}

}  // namespace dejamip::testing
