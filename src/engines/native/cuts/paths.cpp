#include "engines/native/cuts/searches.hpp"

namespace dejamip::native::cuts {
namespace {

constexpr int longest_path = 6;

bool is_loose(const Variable& column) { return !column.integer && column.distance() > tolerance; }

/// The tight rows that hold loose columns, and those from which a path may start.
struct Junctions {
  SparseMatrix rows_of_column;
  std::vector<int> starts;
};

Junctions find_junctions(Search& search) {
  const Point& point = search.point;
  Junctions junctions;
  SparseMatrix loose_part;
  std::vector<Entry> loose;
  for (int i = 0; i < point.model->row_count(); ++i) {
    const auto row = point.model->rows[i];
    const bool tight = point.row(i).distance() < tolerance;
    loose.clear();
    bool promising = false, unit = point.row(i).integer;
    if ((tight || i < search.model_rows) && row.size() <= 2 * search.pool.longest_cut()) {
      for (const Entry& entry : row) {
        const Variable& column = point[entry.index];
        if (tight && is_loose(column)) loose.push_back(entry);
        promising = promising || std::abs(column.value - column.nearest_bound()) > tolerance;
        unit = unit && std::abs(entry.value) == 1;
      }
    }
    loose_part.append(loose);
    const bool variable_bound =
        row.size() == 2 && point[row[0].index].binary() != point[row[1].index].binary();
    if (promising && !unit && !variable_bound) junctions.starts.push_back(i);
  }
  search.point.operations += point.model->rows.nonzeros();
  junctions.rows_of_column = loose_part.transposed(point.columns);
  std::ranges::shuffle(junctions.starts, search.random);
  std::ranges::stable_partition(junctions.starts, [&](int i) { return i < search.model_rows; });
  return junctions;
}

/// Adds the row that eliminates the loosest column. Returns false if there is none.
bool extend(Search& search, const SparseMatrix& rows_of_column) {
  const Point& point = search.point;
  const SparseSum& equation = search.aggregation.equation();
  double loosest = 0;
  Entry best{-1, 0};
  for (const int j : equation.support()) {
    if (j >= point.columns || equation[j] == 0 || rows_of_column[j].empty()) continue;
    const double looseness = std::abs(equation[j]) * point[j].distance();
    if (looseness <= loosest) continue;
    double least_cost = infinity;
    search.point.operations += rows_of_column[j].size();
    for (const auto& [i, value] : rows_of_column[j]) {
      const double multiplier = -equation[j] / value;
      if (equation[point.columns + i] != 0 || std::abs(multiplier) > 1e4 || std::abs(multiplier) < 1e-4)
        continue;
      const double kind = point.row(i).lower == point.row(i).upper ? 1 : i < search.model_rows ? 2 : 8;
      const double cost =
          kind * static_cast<double>(point.model->rows[i].size() * (8 + search.random() % 16));
      if (cost >= least_cost) continue;
      least_cost = cost;
      loosest = looseness;
      best = {i, multiplier};
    }
  }
  if (best.index >= 0) search.aggregation.add_row(best.index, best.value);
  return best.index >= 0;
}

}  // namespace

void search_paths(Search& search) {
  const Junctions junctions = find_junctions(search);
  Aggregation& aggregation = search.aggregation;
  for (const int start : junctions.starts) {
    if (search.spent()) return;
    aggregation.clear();
    aggregation.add_row(start, 1);
    const Variable& row = search.point.row(start);
    bool found = row.upper < infinity && aggregation.derive(1, search.methods);
    found = (row.lower > -infinity && aggregation.derive(-1, search.methods)) || found;
    if (row.distance() > tolerance) continue;
    for (int length = 1; !found && length < longest_path && extend(search, junctions.rows_of_column);
         ++length)
      found = aggregation.derive_both_ways(search.methods);
  }
}

}  // namespace dejamip::native::cuts
