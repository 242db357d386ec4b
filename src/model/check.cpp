#include "model/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/breach.hpp"

namespace dejamip {
namespace {

/// The largest member outside the best window of `type` neighbours.
double excess(SpecialOrderedSet set, std::span<const double> x) {
  std::ranges::stable_sort(set.weights, {}, &Entry::value);
  std::vector<double> size;
  size.reserve(set.weights.size());
  for (const Entry& member : set.weights) size.push_back(std::abs(x[member.index]));
  if (size.empty()) return 0;
  const auto peak = std::ranges::max_element(size);
  *peak = 0;
  if (set.type == 2) {
    const auto before = peak == size.begin() ? peak : peak - 1;
    const auto after = peak + 1 == size.end() ? peak : peak + 1;
    *(*before > *after ? before : after) = 0;
  }
  return std::ranges::max(size);
}

}  // namespace

std::string Violation::describe(const Model& model) const {
  switch (kind) {
    case Kind::bound:
      return fmt::format("column {} is outside its bounds by {:g}", model.column_name(index), amount);
    case Kind::integrality:
      return fmt::format("column {} is {:g} from an integer", model.column_name(index), amount);
    case Kind::row: return fmt::format("row {} is violated by {:g}", model.row_name(index), amount);
    case Kind::set:
      return fmt::format("set {} has a member too many, of size {:g}", model.sets[index].name, amount);
    case Kind::none: break;
  }
  return "nothing is violated";
}

Violation worst_violation(const Model& model, std::span<const double> x) {
  Violation worst;
  const auto note = [&](Violation::Kind kind, int index, double amount) {
    if (amount > worst.amount) worst = {kind, index, amount};
  };
  for (int j = 0; j < model.column_count(); ++j) {
    double outside = breach(model.lower[j], x[j], model.upper[j]);
    if (model.type[j] > ColumnType::integer) outside = std::min(outside, std::abs(x[j]));
    note(Violation::Kind::bound, j, outside);
    if (model.is_integer(j)) note(Violation::Kind::integrality, j, std::abs(x[j] - std::round(x[j])));
  }

  std::vector<double> activity(model.row_count());
  for (int i = 0; i < model.row_count(); ++i) activity[i] = dot(model.rows[i], x);
  for (const auto& [row, terms] : model.quadratic_rows)
    for (const auto& term : terms) activity[row] += term.value * x[term.first] * x[term.second];
  std::vector<bool> waived(model.row_count());
  for (const auto& indicator : model.indicators)
    waived[indicator.row] = (x[indicator.column] > 0.5) != indicator.active_value;
  for (int i = 0; i < model.row_count(); ++i)
    if (!waived[i])
      note(Violation::Kind::row, i, breach(model.row_lower[i], activity[i], model.row_upper[i]));

  for (int s = 0; s < model.sets.size(); ++s) note(Violation::Kind::set, s, excess(model.sets[s], x));
  return worst;
}

std::pair<double, double> usable_bounds(const Model& model, int column) {
  const double lower = model.lower[column], upper = model.upper[column];
  if (!model.is_integer(column)) return {lower, upper};
  return {std::ceil(lower - feasibility_tolerance) + 0.0, std::floor(upper + feasibility_tolerance)};
}

void round_integers(const Model& model, std::span<double> x) {
  for (int j = 0; j < model.column_count(); ++j)
    if (model.is_integer(j)) x[j] = std::round(x[j]) + 0.0;  // Adding zero turns -0 into 0.
}

}  // namespace dejamip
