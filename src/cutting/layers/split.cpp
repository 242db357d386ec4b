#include "cutting/layers/split.hpp"

#include <algorithm>
#include <cmath>

#include "cutting/rounds.hpp"

namespace dejamip::cuts {
namespace {

double fraction_of(const Inequalities& inequalities, int column) {
  return inequalities.x[column] - std::floor(inequalities.x[column]);
}

}  // namespace

Inequalities::Inequalities(const Deriver& deriver, std::span<const double> point)
    : x(point.begin(), point.end()) {
  const Model& model = deriver.model();
  std::vector<Entry> row;
  const auto add = [&](int source, std::span<const Entry> entries, double rhs) {
    row.clear();
    for (const auto& [j, value] : entries) row.push_back({j, sign_of(source) * value});
    rows.append(row);
    const double slack = dot(row, x) - rhs;
    slacks.push_back(slack < 1e-9 ? 0 : slack);
    sources.push_back(source);
  };
  for (int side = 0; side < 2 * model.row_count(); ++side)
    if (const std::optional<double> rhs = deriver.usable(side); rhs && !model.rows[row_of(side)].empty())
      add(side, model.rows[row_of(side)], *rhs);
  sides = size();
  for (int j = 0; j < model.column_count(); ++j) {
    const Entry unit{j, 1};
    if (model.lower[j] > -infinity) add(side_of(j, false), {&unit, 1}, model.lower[j]);
    if (model.upper[j] < infinity) add(side_of(j, true), {&unit, 1}, -model.upper[j]);
  }
}

SparseMatrix cone_of(const Inequalities& inequalities, int column) {
  const int last = static_cast<int>(inequalities.x.size());
  const double fraction = fraction_of(inequalities, column);
  SparseMatrix cone;
  for (const double distance : {-fraction, 1 - fraction})
    cone.append(std::vector<Entry>{{column, -1}, {last, distance}});
  std::vector<Entry> entries;
  for (int r = 0; r < inequalities.size(); ++r) {
    entries.assign(inequalities.rows[r].begin(), inequalities.rows[r].end());
    if (inequalities.slacks[r] > 0) entries.push_back({last, inequalities.slacks[r]});
    cone.append(entries);
    for (Entry& entry : entries) entry.value = -entry.value;
    cone.append(entries);
  }
  return cone;
}

std::vector<double> cone_costs(const Inequalities& inequalities, int column) {
  const double fraction = fraction_of(inequalities, column);
  std::vector<double> costs{-fraction / 2, (fraction - 1) / 2};
  for (const double slack : inequalities.slacks) costs.insert(costs.end(), 2, slack / 2);
  return costs;
}

Multipliers to_advice(const Model& model, const Inequalities& inequalities, const SplitMultipliers& split) {
  const double total = split.y[0] + split.y[1];
  Multipliers advice;
  std::vector<double> pull(model.column_count());  // Towards the upper bound.
  for (const int j : nearer_to_upper(model, inequalities.x)) pull[j] = 1e-9;
  for (int r = 0; r < inequalities.size(); ++r) {
    const double weight = split.net(r) / total;
    const int source = inequalities.sources[r];
    if (std::abs(weight) < 1e-10) continue;
    if (r < inequalities.sides) {
      advice.weights.push_back({source, weight});
    } else {
      pull[row_of(source)] -= sign_of(source) * std::abs(weight);
    }
  }
  for (int j = 0; j < model.column_count(); ++j)
    if (pull[j] > 0) advice.from_upper.push_back(j);
  return advice;
}

std::optional<SplitMultipliers> standard_split(const Inequalities& inequalities, int column,
                                               std::span<const double> weights) {
  const SparseMatrix cone = cone_of(inequalities, column);
  const std::size_t count = cone.size(), equations = inequalities.x.size() + 1;
  Model model{.cost = cone_costs(inequalities, column),
              .lower = std::vector(count, 0.0),
              .upper = std::vector(count, infinity),
              .type = std::vector(count, ColumnType::continuous),
              .rows = cone.transposed(static_cast<int>(equations)),
              .row_lower = std::vector(equations, 0.0),
              .row_upper = std::vector(equations, 0.0)};
  std::vector<Entry> normalisation(count);
  for (int k = 0; k < count; ++k) normalisation[k] = {k, weights.empty() ? 1 : weights[k]};
  model.add_row(1, normalisation, 1);
  WarmLp lp;
  if (lp.solve(model, {}) != WarmLp::End::optimal || lp.objective() > -1e-9) return std::nullopt;
  return SplitMultipliers{column, lp.solution().x};
}

Cut plain_cut(const Inequalities& inequalities, const SplitMultipliers& split) {
  std::vector<double> entries(inequalities.x.size());
  entries[split.column] = -split.y[0];
  double violation = split.y[0] * fraction_of(inequalities, split.column);
  for (int r = 0; r < inequalities.size(); ++r) {
    violation -= split.y[2 + 2 * r] * inequalities.slacks[r];
    for (const auto& [j, value] : inequalities.rows[r]) entries[j] += split.y[2 + 2 * r] * value;
  }
  Cut cut;
  for (int j = 0; j < entries.size(); ++j)
    if (std::abs(entries[j]) > 1e-11) cut.entries.push_back({j, entries[j]});
  cut.lower = dot(cut.entries, inequalities.x) + violation;
  return cut;
}

double standard_bound(const Model& model, int rounds, int cuts, bool strengthened) {
  Model current = Deriver(model).model();
  WarmLp lp;
  double bound = -infinity;
  for (int round = 0; lp.solve(current, {}) == WarmLp::End::optimal; ++round) {
    bound = lp.objective();
    if (round == rounds) break;
    const Deriver deriver(current);
    const Inequalities inequalities(deriver, lp.solution().x);
    std::vector<int> columns = fractional_columns(current, lp);
    std::ranges::stable_sort(columns, {},
                             [&](int j) { return std::abs(fraction_of(inequalities, j) - 0.5); });
    columns.resize(std::min<std::size_t>(columns.size(), cuts));
    for (const int column : columns)
      if (const std::optional<SplitMultipliers> split = standard_split(inequalities, column)) {
        const Cut cut = strengthened ? deriver.derive(to_advice(deriver.model(), inequalities, *split))
                                     : plain_cut(inequalities, *split);
        current.add_row(cut.lower, cut.entries, infinity);
      }
  }
  return bound;
}

}  // namespace dejamip::cuts
