#include "engines/decomposition/formulation.hpp"

#include "reformulate/blocks/colours.hpp"

namespace dejamip::branch_price {

Formulation::Formulation(const Model& model, blocks::DantzigWolfe split)
    : model(model),
      parts(std::move(split)),
      groups(static_cast<int>(parts.groups.size())),
      shared_rows(parts.master.row_count()),
      first_variable{0},
      row_lower(parts.master.row_lower),
      row_upper(parts.master.row_upper) {
  const SparseMatrix own = parts.master.rows.transposed(parts.master.column_count());
  for (int g = 0; g <= groups; ++g) {
    for (int j = 0; j < block(g).column_count(); ++j) {
      group_of.push_back(g);
      cost.push_back(block(g).cost[j]);
      integer.push_back(block(g).is_integer(j));
      by_variable.append(g == groups ? own[j] : parts.groups[g].in_master[j]);
    }
    first_variable.push_back(by_variable.size());
    copies.push_back(g == groups ? 1 : static_cast<int>(parts.groups[g].copies.size()));
  }
  by_row = by_variable.transposed(shared_rows);
  row_lower.insert(row_lower.end(), copies.begin(), copies.end() - 1);
  row_upper.insert(row_upper.end(), copies.begin(), copies.end() - 1);
  find_trimmable_rows();
  find_once();

  if (groups == 1 && parts.master.column_count() == 0 && parts.groups[0].packing)
    if (const int gate = parts.groups[0].packing->gate;
        gate >= 0 && std::ranges::count(cost, 0) + 1 == cost.size())
      pattern_cost = std::max(0.0, cost[gate]);
}

void Formulation::find_trimmable_rows() {
  std::vector<bool> lowerable(variables());
  for (int g = 0; g < groups; ++g) {
    const Model& rules = block(g);
    for (int j = 0, v = first_variable[g]; j < rules.column_count(); ++j, ++v)
      lowerable[v] = integer[v] && cost[v] >= 0 && rules.lower[j] == 0 && by_variable[v].size() == 1;
    for (int i = 0; i < rules.row_count(); ++i)
      for (const auto& [j, value] : rules.rows[i])
        if (!std::isinf(value > 0 ? rules.row_lower[i] : rules.row_upper[i]))
          lowerable[first_variable[g] + j] = false;
  }
  trimmable.resize(shared_rows);
  for (int i = 0; i < shared_rows; ++i) {
    trimmable[i] = row_lower[i] >= 1 && row_lower[i] == std::floor(row_lower[i]) &&
                   row_upper[i] >= row_lower[i] && std::ranges::all_of(by_row[i], [&](const Entry& entry) {
                     return entry.value == 1 && lowerable[entry.index];
                   });
    if (trimmable[i]) row_upper[i] = infinity;
  }
}

void Formulation::find_once() {
  once.resize(variables());
  for (int i = 0; i < shared_rows; ++i) {
    const auto adds = [&](const Entry& entry) {
      const int g = group_of[entry.index];
      return entry.value > 0 && block(g).lower[entry.index - first_variable[g]] >= 0;
    };
    if (!std::ranges::all_of(by_row[i], adds)) continue;
    for (const auto& [v, value] : by_row[i])
      if (integer[v] && (trimmable[i] ? row_lower[i] : row_upper[i]) < 1.99 * value) once[v] = true;
  }
}

SharedColumn Formulation::make_column(Pattern pattern) const {
  auto column = std::make_shared<Column>(std::move(pattern), 0, std::vector<Entry>{}, 0);
  std::vector<Entry>& entries = column->entries;
  entries.reserve(column->values.size() + 1);
  column->key = blocks::blend(column->group, column->is_ray);
  for (const auto& [j, x] : column->values) {
    const int v = first_variable[column->group] + j;
    column->cost += cost[v] * x;
    column->key = blocks::blend(blocks::blend(column->key, j), x);
    for (const auto& [i, value] : by_variable[v]) entries.push_back({i, value * x});
  }
  add_up(entries);
  if (!column->is_ray) entries.push_back({shared_rows + column->group, 1});
  return column;
}

}  // namespace dejamip::branch_price
