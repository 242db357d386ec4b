#pragma once
#include <random>

#include "dejamip/model.hpp"

namespace dejamip::testing {

using Entries = std::vector<Entry>;

/// A multi-dimensional knapsack as a minimisation. It needs a tree from about 15 columns, and 30 rows by 250
/// columns are beyond any solver. Zero is feasible.
inline Model knapsack(unsigned seed, int columns, int rows = 3) {
  std::mt19937 random(seed);
  Model model;
  for (int j = 0; j < columns; ++j)
    model.add_column(-static_cast<double>(random() % 100), 0, 1, ColumnType::integer);
  for (int i = 0; i < rows; ++i) {
    Entries entries;
    for (int j = 0; j < columns; ++j) {
      entries.push_back({j, 1.0 + random() % 200});
      model.cost[j] -= entries.back().value;
    }
    model.add_row(-infinity, entries, 50 * columns);
  }
  return model;
}

struct Schedule {
  Model model;
  double length = 0;  ///< The optimum: the sum of the durations.
};

/// Jobs on one machine, ordered by big-M rows that leak when a binary is within 1e-6 of whole.
inline Schedule schedule(int jobs, double big_m) {
  Schedule result;
  Model& model = result.model;
  const auto duration = [](int job) { return 3.0 + job; };
  for (int j = 0; j < jobs; ++j) model.add_column(0, 0, infinity, ColumnType::continuous);
  const int end = model.add_column(1, 0, infinity, ColumnType::continuous);
  for (int j = 0; j < jobs; ++j) {
    result.length += duration(j);
    model.add_row(duration(j), Entries{{j, -1}, {end, 1}}, infinity);
    for (int k = 0; k < j; ++k) {
      const int first = model.add_column(0, 0, 1, ColumnType::integer);
      model.add_row(duration(k), Entries{{k, -1}, {j, 1}, {first, big_m}}, infinity);
      const int second = model.add_column(0, 0, 1, ColumnType::integer);
      model.add_row(duration(j), Entries{{k, 1}, {j, -1}, {second, big_m}}, infinity);
      model.add_row(1, Entries{{first, 1}, {second, 1}}, 1);
    }
  }
  return result;
}

}  // namespace dejamip::testing
