#include "cutting/rounds.hpp"

#include <algorithm>
#include <cmath>

namespace dejamip::cuts {

void Rounds::add(std::vector<Multipliers> layer) {
  if (layer.empty()) return;
  deriver_.append(layer);
  layers_.push_back(std::move(layer));
  end_.reset();
}

WarmLp::End Rounds::solve() {
  if (!end_) end_ = WarmLp::suits(model()) ? lp_.solve(model(), deadline_) : WarmLp::End::unknown;
  return *end_;
}

std::vector<int> fractional_columns(const Model& model, const WarmLp& lp) {
  std::vector<int> columns;
  for (int j = 0; j < model.column_count(); ++j)
    if (const double x = lp.solution().x[j];
        model.is_integer(j) && lp.is_basic(j) && std::abs(x - std::round(x)) > 1e-3)
      columns.push_back(j);
  return columns;
}

std::vector<int> nearer_to_upper(const Model& model, std::span<const double> x) {
  std::vector<int> columns;
  for (int j = 0; j < model.column_count(); ++j)
    if (model.upper[j] - x[j] < x[j] - model.lower[j]) columns.push_back(j);
  return columns;
}

Multipliers gomory_multipliers(const Model& model, const WarmLp& lp, int column) {
  const std::vector<double>& x = lp.solution().x;
  Multipliers multipliers;
  for (const auto& [i, weight] : lp.tableau_row(column)) {
    bool upper = model.row_lower[i] == -infinity;
    if (!upper && model.row_lower[i] < model.row_upper[i] && model.row_upper[i] < infinity)
      upper = 2 * dot(model.rows[i], x) > model.row_lower[i] + model.row_upper[i];
    multipliers.weights.push_back({side_of(i, upper), upper ? -weight : weight});
  }
  multipliers.from_upper = nearer_to_upper(model, x);
  return multipliers;
}

std::vector<Multipliers> gomory_layer(const Deriver& deriver, const WarmLp& lp, int count,
                                      const Deadline& deadline, double longest) {
  struct Found {
    double efficacy;
    Multipliers multipliers;
  };
  std::vector<Found> found;
  for (const int j : fractional_columns(deriver.model(), lp)) {
    if (deadline.expired()) break;
    Multipliers multipliers = gomory_multipliers(deriver.model(), lp, j);
    const Cut cut = deriver.derive(multipliers);
    if (const double efficacy = cut.efficacy(lp.solution().x);
        efficacy > 1e-7 && cut.entries.size() <= longest)
      found.push_back({efficacy, std::move(multipliers)});
  }
  std::ranges::stable_sort(found, std::greater{}, &Found::efficacy);
  // Several columns often give the very same cut.
  const auto twins = [](const Found& a, const Found& b) {
    const auto rows = [](const Found& each) {
      double sum = 0;
      for (const Entry& weight : each.multipliers.weights) sum += weight.index;
      return sum;
    };
    return a.efficacy - b.efficacy < 1e-9 * a.efficacy && rows(a) == rows(b);
  };
  found.erase(std::ranges::unique(found, twins).begin(), found.end());
  std::vector<Multipliers> layer;
  for (Found& each : found)
    if (layer.size() < count) layer.push_back(std::move(each.multipliers));
  return layer;
}

}  // namespace dejamip::cuts
