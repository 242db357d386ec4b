#include "features/graph.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace dejamip {
namespace {

constexpr double tight = 1e-6, widest_linear_range = 16;
constexpr std::size_t edges_for_free = 200'000, fewest_edges_per_row = 12;

/// What the rows say about one column.
struct ColumnSums {
  float degree = 0, entries = 0;
};

template <std::size_t Count>
void put(std::span<float> features, const std::array<double, Count>& values, std::size_t first = 0) {
  std::ranges::copy(values, features.begin() + first);
}

/// Describes row `i` and lists its edges. `unit` is a typical cost, signed so that the model minimises.
void add_row(const Model& model, const Relaxation& relaxation, int i, double unit, std::size_t most_edges,
             nn::Graph& graph, std::vector<ColumnSums>& sums) {
  std::span<const Entry> row = model.rows[i];
  double squares = 0, along = 0, cost_squares = 0, integers = 0;
  for (const auto& [j, value] : row) {
    squares += value * value;
    along += value * model.cost[j] / unit;
    cost_squares += model.cost[j] * model.cost[j] / (unit * unit);
    integers += model.is_integer(j);
  }
  const double norm = squares > 0 ? std::sqrt(squares) : 1;
  const double lower = model.row_lower[i], upper = model.row_upper[i];
  const double scale = (std::isfinite(upper) ? 1 : -1) / norm;
  put<7>(graph.rows.row(i), {1.0 * (lower == upper), 1.0 * (lower < upper && std::isfinite(upper - lower)),
                             tamed(scale * (scale > 0 ? upper : lower)), tamed(row.size()), tamed(norm),
                             cost_squares > 0 ? scale * along / std::sqrt(cost_squares) : 0,
                             integers / std::max<double>(1, row.size())});
  if (relaxation.known()) {
    const double activity = dot(row, relaxation.x),
                 slack = std::min(upper - activity, activity - lower) / norm;
    put<4>(graph.rows.row(i),
           {1, 1.0 * (slack < tight), tamed(slack), tamed(relaxation.duals[i] / (scale * std::abs(unit)))},
           7);
  }

  for (const auto& [j, value] : row) {
    ++sums[j].degree;
    sums[j].entries += static_cast<float>(scale * value);
  }
  std::vector<Entry> largest;
  if (row.size() > most_edges) {
    largest.assign(row.begin(), row.end());
    std::ranges::nth_element(largest, largest.begin() + most_edges, std::greater{},
                             [](const Entry& entry) { return std::abs(entry.value); });
    row = std::span(largest).first(most_edges);
  }
  nn::Edges& edges = graph.by_row;
  for (const auto& [j, value] : row) {
    edges.target.push_back(j);
    edges.value.push_back(static_cast<float>(scale * value));
  }
  edges.start.push_back(static_cast<int>(edges.target.size()));
}

void describe_column(const Model& model, const Relaxation& relaxation, int j, double unit, ColumnSums sums,
                     std::span<float> features) {
  const double lower = model.lower[j], upper = model.upper[j], cost = model.cost[j] / unit;
  put<11>(features, {1.0 * model.is_binary(j), 1.0 * model.is_integer(j), 1.0 * (lower == upper),
                     1.0 * std::isinf(upper - lower), tamed(lower), tamed(upper - lower), tamed(cost),
                     tamed(cost / (1 + sums.degree)), tamed(sums.degree), sums.entries / (1 + sums.degree),
                     1.0 * j / model.column_count()});
  if (!relaxation.known()) return;
  const double x = relaxation.x[j];
  put<6>(features,
         {1, level(model, j, x), model.is_integer(j) ? 2 * std::abs(x - std::round(x)) : 0,
          1.0 * (x < lower + tight), 1.0 * (x > upper - tight),
          tamed(relaxation.reduced_costs[j] / std::abs(unit))},
         11);
}

}  // namespace

double typical_cost(const Model& model) {
  double logs = 0, count = 0;
  for (const double cost : model.cost)
    if (cost != 0) {
      logs += std::ilogb(cost);
      ++count;
    }
  return count > 0 ? std::exp2(logs / count) : 1;
}

float tamed(double x) {
  const auto narrow = static_cast<float>(std::clamp(x, -1e30, 1e30));
  return std::isfinite(x) && x != 0 ? std::copysign(std::log(1 + std::abs(narrow)), narrow) : 0;
}

float level(const Model& model, int column, double value) {
  const double lower = std::min(model.lower[column], 0.0), range = model.upper[column] - lower;
  if (!(range <= widest_linear_range)) return tamed(value) / 4;
  return static_cast<float>((value - lower) / std::max(range, 1.0));
}

nn::Graph graph_of(const Model& model, const Relaxation& relaxation, int more_for_columns,
                   int more_for_rows) {
  nn::Graph graph{{model.column_count(), own_column_features + more_for_columns},
                  {model.row_count(), own_row_features + more_for_rows}};
  const double unit = (model.maximize ? -1 : 1) * typical_cost(model);
  const std::size_t affordable = edges_for_free + 8 * static_cast<std::size_t>(model.column_count());
  const std::size_t most_edges = model.rows.nonzeros() <= affordable
                                     ? affordable
                                     : std::max(fewest_edges_per_row, affordable / model.row_count());
  std::vector<ColumnSums> sums(model.column_count());
  for (int i = 0; i < model.row_count(); ++i) add_row(model, relaxation, i, unit, most_edges, graph, sums);
  for (int j = 0; j < model.column_count(); ++j)
    describe_column(model, relaxation, j, unit, sums[j], graph.columns.row(j));
  graph.by_column = graph.by_row.transposed(model.column_count());
  return graph;
}

}  // namespace dejamip
