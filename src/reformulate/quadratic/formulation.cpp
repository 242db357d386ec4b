#include "reformulate/quadratic/formulation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "reformulate/implied_bounds.hpp"

namespace dejamip::quadratic {

std::optional<Formulation> formulation_named(std::string_view name) {
  const auto found = std::ranges::find(formulation_names, name);
  return found == formulation_names.end()
             ? std::nullopt
             : std::optional(static_cast<Formulation>(found - formulation_names.begin()));
}

std::vector<double> Extended::lift(std::vector<double> x) const {
  x.reserve(x.size() + definitions.size());
  for (const auto& [factor, terms] : definitions) x.push_back((factor < 0 ? 1 : x[factor]) * dot(terms, x));
  return x;
}

int Extended::add_column(double cost, double lower, double upper, Definition definition) {
  definitions.push_back(std::move(definition));
  return model.add_column(cost, lower, upper, ColumnType::continuous);
}

std::optional<Objective> Objective::of(const Model& model) {
  if (model.quadratic_cost.empty() || !model.quadratic_rows.empty() || !model.indicators.empty() ||
      std::ranges::any_of(model.type, [](ColumnType type) { return type > ColumnType::integer; }))
    return std::nullopt;
  const double sign = model.maximize ? -1 : 1;
  Objective result{{.cost = model.cost,
                    .lower = model.lower,
                    .upper = model.upper,
                    .type = model.type,
                    .rows = model.rows,
                    .row_lower = model.row_lower,
                    .row_upper = model.row_upper,
                    .sets = model.sets},
                   {},
                   std::vector<double>(model.column_count())};
  Model& base = result.base;
  for (double& cost : base.cost) cost *= sign;
  imply_bounds(base);
  // A big M past this would leak more than the check allows.
  const auto bounded = [&](int j) {
    return std::max(std::abs(base.lower[j]), std::abs(base.upper[j])) <= 1e6;
  };
  std::vector<QuadraticTerm> terms = model.quadratic_cost;
  std::ranges::sort(terms, {}, [](const QuadraticTerm& term) { return std::pair(term.first, term.second); });
  for (std::size_t k = 0; k < terms.size(); ++k) {
    auto [first, second, value] = terms[k];
    if (k + 1 < terms.size() && terms[k + 1].first == first && terms[k + 1].second == second)
      terms[k + 1].value += std::exchange(value, 0);
    if (value == 0) continue;
    value *= sign;
    if (first == second && base.is_binary(first)) {
      base.cost[first] += result.folded[first] = value;
    } else if (base.is_binary(first) && bounded(second)) {
      result.products.push_back({first, second, value});
    } else if (base.is_binary(second) && bounded(first)) {
      result.products.push_back({second, first, value});
    } else {
      base.quadratic_cost.push_back({first, second, value});
    }
  }
  return result;
}

}  // namespace dejamip::quadratic
