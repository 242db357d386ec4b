#include "engines/native/lp/problem.hpp"

#include <cmath>
#include <numeric>

namespace dejamip::native {
namespace {

void add_dense_copies(Line* lines, int count, int length, Arena& arena) {
  for (Line& line : std::span(lines, count)) {
    if (!is_dense(line.entries.size(), length)) continue;
    auto* dense = arena.filled(padded(length), 0.0);
    for (const auto& [index, value] : line.entries) dense[index] = value;
    line.dense = dense;
  }
}

/// Completes a problem from its columns.
void set_matrix(Problem& problem, Line* columns, Workspace& workspace) {
  Arena& arena = workspace.arena;
  int* length = arena.filled(problem.rows, 0);
  for (const Line& column : std::span(columns, problem.columns)) {
    problem.nonzeros += column.entries.size();
    for (const Entry& entry : column.entries) ++length[entry.index];
  }
  Line* rows = arena.take<Line>(problem.rows);
  auto** next = arena.take<Entry*>(problem.rows);
  auto* entries = arena.take<Entry>(problem.nonzeros);
  for (int i = 0; i < problem.rows; entries += length[i++]) {
    rows[i] = {{entries, entries + length[i]}};
    next[i] = entries;
  }
  for (int j = 0; j < problem.columns; ++j)
    for (const auto& [i, value] : columns[j].entries) *next[i]++ = {j, value};
  add_dense_copies(rows, problem.rows, problem.columns, arena);
  add_dense_copies(columns, problem.columns, problem.rows, arena);
  problem.row = rows;
  problem.column = columns;
  workspace.operations += 500 + 5.0 * problem.nonzeros + 20.0 * (problem.rows + problem.columns);
}

/// values[index[0]], values[index[1]], ..., padded with zeros.
template <class T>
T* gather(const T* values, const int* index, int count, Arena& arena) {
  T* result = arena.take<T>(padded(count));
  for (int k = 0; k < count; ++k) result[k] = values[index[k]];
  std::fill(result + count, result + padded(count), T{});
  return result;
}

}  // namespace

void set_cost_scales(Problem& problem, std::span<const double> costs) {
  double logs = 0, least = infinity, largest = 0;
  int count = 0;
  for (const double cost : costs) {
    if (cost == 0) continue;
    logs += std::ilogb(cost);
    least = std::min(least, std::abs(cost));
    largest = std::max(largest, std::abs(cost));
    ++count;
  }
  if (count == 0) return;
  const double unit = problem.cost_unit = std::max(std::exp2(logs / count), 1e-5 * largest);
  // As tight as the peers' absolute 1e-7 where rounding allows, and never enough to hide a cost of the model.
  problem.cost_tolerance =
      std::min({1e-8 * unit, std::max(1e-7, 1e-11 * unit), std::max(1e-9, 1e-3 * least)});
}

double row_scale(std::span<const Entry> row) {
  double least = infinity, largest = 0;
  for (const Entry& entry : row) {
    least = std::min(least, std::abs(entry.value));
    largest = std::max(largest, std::abs(entry.value));
  }
  return row.empty() ? 1 : std::ldexp(1.0, -std::ilogb(std::sqrt(largest * std::max(least, 1e-6 * largest))));
}

Problem make_root(const Model& model, int first_cut, Workspace& workspace) {
  Arena& arena = workspace.arena;
  const int n = model.column_count(), m = model.row_count();
  Problem root{.columns = n, .rows = m, .integers = model.integer_count(), .first_cut = first_cut};
  int* identity = arena.take<int>(std::max(n, m));
  std::iota(identity, identity + std::max(n, m), 0);
  root.root_column = root.root_row = identity;
  root.offset = model.offset;
  set_cost_scales(root, model.cost);
  root.cost = gather(model.cost.data(), identity, n, arena);
  root.box = {gather(model.lower.data(), identity, n, arena), gather(model.upper.data(), identity, n, arena)};

  auto *scale = arena.take<double>(m), *lower = arena.take<double>(m), *upper = arena.take<double>(m);
  for (int i = 0; i < m; ++i) {
    scale[i] = row_scale(model.rows[i]);
    lower[i] = scale[i] * model.row_lower[i];
    upper[i] = scale[i] * model.row_upper[i];
  }
  root.row_lower = lower;
  root.row_upper = upper;

  const SparseMatrix by_column = model.rows.transposed(n);
  Line* columns = arena.take<Line>(n);
  auto* next = arena.take<Entry>(by_column.nonzeros());
  for (int j = 0; j < n; ++j) {
    columns[j] = {{next, by_column[j].size()}};
    for (const auto& [i, value] : by_column[j]) *next++ = {i, scale[i] * value};
  }
  set_matrix(root, columns, workspace);
  return root;
}

Problem restrict_to(const Problem& parent, Box box, const int* position, const int* slot,
                    Workspace& workspace) {
  Arena& arena = workspace.arena;
  Problem child{.offset = parent.offset,
                .cost_unit = parent.cost_unit,
                .cost_tolerance = parent.cost_tolerance,
                .parent = &parent,
                .parent_box = box};

  struct Activity {
    double fixed, least, most;
  };
  auto* activity = arena.filled(parent.rows, Activity{});
  int* kept_columns = arena.take<int>(parent.columns);
  std::size_t room = 0;
  for (int j = 0; j < parent.columns; ++j) {
    const double lower = box.lower[j], upper = box.upper[j];
    const auto entries = parent.column[j].entries;
    if (lower < upper || position[j] >= 0) {
      kept_columns[child.columns++] = j;
      child.integers += j < parent.integers;
      room += entries.size();
      for (const auto& [i, value] : entries) {
        activity[i].least += std::min(value * lower, value * upper);
        activity[i].most += std::max(value * lower, value * upper);
      }
    } else if (lower != 0) {
      child.offset += parent.cost[j] * lower;
      for (const auto& [i, value] : entries) activity[i].fixed += value * lower;
    }
  }

  int *kept_rows = arena.take<int>(parent.rows), *new_row = arena.filled(parent.rows, -1);
  auto *lower = arena.take<double>(parent.rows), *upper = arena.take<double>(parent.rows);
  for (int i = 0; i < parent.rows; ++i) {
    const double low = parent.row_lower[i] - activity[i].fixed,
                 high = parent.row_upper[i] - activity[i].fixed;
    if (slot[i] < 0 && activity[i].least >= low - 1e-9 && activity[i].most <= high + 1e-9) continue;
    child.first_cut += i < parent.first_cut;
    lower[child.rows] = low;
    upper[child.rows] = high;
    kept_rows[child.rows] = i;
    new_row[i] = child.rows++;
  }

  child.parent_column = kept_columns;
  child.parent_row = kept_rows;
  child.root_column = gather(parent.root_column, kept_columns, child.columns, arena);
  child.root_row = gather(parent.root_row, kept_rows, child.rows, arena);
  child.cost = gather(parent.cost, kept_columns, child.columns, arena);
  child.box = {gather(box.lower, kept_columns, child.columns, arena),
               gather(box.upper, kept_columns, child.columns, arena)};
  child.row_lower = lower;
  child.row_upper = upper;

  Line* columns = arena.take<Line>(child.columns);
  auto* next = arena.take<Entry>(room + 1);
  for (int j = 0; j < child.columns; ++j) {
    const Entry* first = next;
    for (const auto& [i, value] : parent.column[kept_columns[j]].entries) {
      *next = {new_row[i], value};
      next += new_row[i] >= 0;
    }
    columns[j] = {{first, next}};
  }
  workspace.operations += 2.0 * room + 4.0 * (parent.rows + parent.columns);
  set_matrix(child, columns, workspace);
  return child;
}

std::vector<double> Problem::lift(const double* values, const double* Box::* side) const {
  if (parent == nullptr) return {values, values + columns};
  std::vector<double> wider(parent_box.*side, parent_box.*side + parent->columns);
  for (int j = 0; j < columns; ++j) wider[parent_column[j]] = values[j];
  return parent->lift(wider.data(), side);
}

Model Problem::to_model(Box bounds) const {
  Model model;
  model.offset = offset;
  for (int j = 0; j < columns; ++j)
    model.add_column(cost[j], bounds.lower[j], bounds.upper[j],
                     j < integers ? ColumnType::integer : ColumnType::continuous);
  for (int i = 0; i < first_cut; ++i) model.add_row(row_lower[i], row[i].entries, row_upper[i]);
  return model;
}

}  // namespace dejamip::native
