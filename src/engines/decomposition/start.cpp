#include "engines/decomposition/start.hpp"

#include "model/check.hpp"

namespace dejamip::branch_price {

std::vector<SharedColumn> advised_columns(const Formulation& f, const SparseMatrix& points) {
  std::vector<SharedColumn> columns;
  if (points.size() == 0) return columns;
  std::vector<int> variable_of(f.model.column_count(), -1);
  for (int g = 0; g < f.groups; ++g)
    for (const std::vector<int>& copy : f.parts.groups[g].copies)
      for (int j = 0; j < copy.size(); ++j)
        if (copy[j] >= 0) variable_of[copy[j]] = f.first_variable[g] + j;
  const auto known = [&](const Entry& entry) {
    return entry.index >= 0 && entry.index < variable_of.size() && variable_of[entry.index] >= 0;
  };
  for (int k = 0; k < points.size(); ++k) {
    if (points[k].empty() || !std::ranges::all_of(points[k], known)) continue;
    Pattern pattern{f.group_of[variable_of[points[k].front().index]]};
    const Model& block = f.block(pattern.group);
    std::vector<double> x(block.column_count());
    for (const auto& [column, value] : points[k])
      if (const int v = variable_of[column]; f.group_of[v] == pattern.group)
        x[v - f.first_variable[pattern.group]] = value;
    round_integers(block, x);
    if (worst_violation(block, x).amount > 1e-9) continue;
    for (int j = 0; j < x.size(); ++j)
      if (x[j] != 0) pattern.values.push_back({j, x[j]});
    columns.push_back(f.make_column(std::move(pattern)));
  }
  return columns;
}

std::vector<double> advised_duals(const Formulation& f, std::span<const double> duals) {
  std::vector<double> centre(f.rows());
  if (duals.size() != f.model.row_count()) return centre;
  for (std::size_t i = 0; i < f.parts.master_rows.size(); ++i)
    if (const double dual = duals[f.parts.master_rows[i]];
        std::abs(dual) < 1e9 && !std::isinf(dual > 0 ? f.row_lower[i] : f.row_upper[i]))
      centre[i] = dual;
  return centre;
}

ColumnStart start_from(const Formulation& f, const Master::Snapshot& snapshot, const Centre& centre) {
  ColumnStart start{.duals = std::vector<double>(f.model.row_count())};
  for (std::size_t i = 0; i < f.parts.master_rows.size(); ++i)
    start.duals[f.parts.master_rows[i]] = centre.duals[i];
  std::vector<Entry> point;
  for (const int basic : snapshot.basis.columns) {
    const int k = basic - f.parts.master.column_count();
    if (k < 0 || snapshot.columns[k]->is_ray) continue;
    point.clear();
    for (const auto& [j, value] : snapshot.columns[k]->values)
      if (const int column = f.parts.groups[snapshot.columns[k]->group].copies[0][j]; column >= 0)
        point.push_back({column, value});
    if (!point.empty()) start.points.append(point);
  }
  return start;
}

}  // namespace dejamip::branch_price
