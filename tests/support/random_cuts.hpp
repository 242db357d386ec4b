#pragma once
#include <random>

#include "reformulate/cuts/derivation.hpp"
#include "support/oracle.hpp"

namespace dejamip::testing {

/// A model with some continuous and some unbounded columns, and many of its feasible points.
struct Sampled {
  Model model;
  std::vector<std::vector<double>> points;
};

/// The points are those of an integer model. A column that becomes continuous keeps them, as quarters.
inline Sampled sampled_model(unsigned seed, bool with_free_columns) {
  const Model whole = random_model(seed, {.columns = 6, .rows = 3, .badly_scaled = seed % 4 == 3});
  const auto unit = [&](int j) { return (j + seed) % 3 == 0 ? 0.25 : 1; };
  Sampled result;
  for (int j = 0; j < whole.column_count(); ++j) {
    const bool loose = with_free_columns && j < 2;
    result.model.add_column(whole.cost[j], loose && seed % 2 == 0 ? -infinity : unit(j) * whole.lower[j],
                            loose ? infinity : unit(j) * whole.upper[j],
                            unit(j) < 1 ? ColumnType::continuous : ColumnType::integer);
  }
  for (int i = 0; i < whole.row_count(); ++i) {
    std::vector<Entry> row(whole.rows[i].begin(), whole.rows[i].end());
    for (auto& [j, value] : row) value /= unit(j);
    result.model.add_row(whole.row_lower[i], row, whole.row_upper[i]);
  }
  for_each_feasible_point(whole, [&](std::span<const double> x) {
    std::vector<double>& point = result.points.emplace_back(x.begin(), x.end());
    for (int j = 0; j < point.size(); ++j) point[j] *= unit(j);
  });
  return result;
}

inline double uniform(std::mt19937& random, double low, double high) {
  return low + (high - low) * 0x1p-32 * random();
}

/// On every side, whether or not the model has it, and on the earlier layers.
inline cuts::Layers random_layers(const Model& model, int depth, int width, double size,
                                  std::mt19937& random) {
  cuts::Layers layers(depth, std::vector<cuts::Multipliers>(width));
  for (int l = 0; l < depth; ++l)
    for (cuts::Multipliers& cut : layers[l]) {
      for (int side = 0; side < 2 * (model.row_count() + l * width); ++side)
        if (side < 2 * model.row_count() ? random() % 3 > 0 : side % 2 == 0 && random() % 4 == 0)
          cut.weights.push_back({side, uniform(random, -size, size)});
      cut.fraction = random() % 2 == 0 ? 0 : uniform(random, 0.05, 0.95);
      for (int j = 0; j < model.column_count(); ++j)
        if (random() % 2 == 0) cut.from_upper.push_back(j);
    }
  return layers;
}

}  // namespace dejamip::testing
