#include "solve/validate.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "model/check.hpp"

namespace dejamip {
namespace {

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  throw InputError(fmt::format(format, std::forward<Args>(args)...));
}

bool usable(double coefficient) { return std::abs(coefficient) < engine_infinity; }
bool within(int index, int count) { return index >= 0 && index < count; }

void validate_sizes(const Model& model) {
  const std::size_t columns = model.column_count(), rows = model.row_count();
  if (model.lower.size() != columns || model.upper.size() != columns || model.type.size() != columns ||
      (!model.column_names.empty() && model.column_names.size() != columns))
    refuse("the model's costs, bounds, types and column names differ in number");
  if (model.row_lower.size() != rows || model.row_upper.size() != rows ||
      (!model.row_names.empty() && model.row_names.size() != rows))
    refuse("the model's rows, sides and row names differ in number");
}

void validate_linear(const Model& model) {
  if (!std::isfinite(model.offset)) refuse("the objective's constant is {}", model.offset);
  for (int j = 0; j < model.column_count(); ++j) {
    if (!usable(model.cost[j]))
      refuse("column {} has the cost {:g}; costs must be below 1e20 in size", model.column_name(j),
             model.cost[j]);
    if (std::isnan(model.lower[j]) || std::isnan(model.upper[j]))
      refuse("column {} has a bound that is not a number", model.column_name(j));
  }
  std::vector<int> last_row(model.column_count(), -1);
  for (int i = 0; i < model.row_count(); ++i) {
    if (std::isnan(model.row_lower[i]) || std::isnan(model.row_upper[i]))
      refuse("row {} has a side that is not a number", model.row_name(i));
    for (const auto& [j, value] : model.rows[i]) {
      if (!within(j, model.column_count()))
        refuse("row {} names column {}, which does not exist", model.row_name(i), j);
      if (std::exchange(last_row[j], i) == i)
        refuse("row {} names column {} twice", model.row_name(i), model.column_name(j));
      if (!usable(value))
        refuse("row {} has the entry {:g} for column {}; entries must be below 1e20 in size",
               model.row_name(i), value, model.column_name(j));
    }
  }
}

void validate_terms(const Model& model, std::span<const QuadraticTerm> terms, std::string_view owner) {
  for (const auto& [first, second, value] : terms) {
    if (!within(first, model.column_count()) || !within(second, model.column_count()))
      refuse("a quadratic term of {} names a column that does not exist", owner);
    if (!usable(value))
      refuse("{} has the quadratic coefficient {:g}; it must be below 1e20 in size", owner, value);
  }
}

/// Each item must name an existing row, and no two the same one.
template <class Item>
void validate_rows_of(const Model& model, const std::vector<Item>& items, std::string_view kind) {
  std::vector<bool> seen(model.row_count());
  for (const Item& item : items) {
    if (!within(item.row, model.row_count())) refuse("row {} has {} but does not exist", item.row, kind);
    if (seen[item.row]) refuse("row {} is given {} twice", model.row_name(item.row), kind);
    seen[item.row] = true;
  }
}

}  // namespace

void validate(const Model& model) {
  validate_sizes(model);
  validate_linear(model);
  validate_rows_of(model, model.quadratic_rows, "quadratic terms");
  validate_rows_of(model, model.indicators, "an indicator");
  validate_terms(model, model.quadratic_cost, "the objective");
  for (const auto& [row, terms] : model.quadratic_rows)
    validate_terms(model, terms, "row " + model.row_name(row));
  for (const Indicator& indicator : model.indicators)
    if (!within(indicator.column, model.column_count()) || !model.is_binary(indicator.column))
      refuse("the indicator of row {} is not a binary column", model.row_name(indicator.row));
  for (const SpecialOrderedSet& set : model.sets) {
    if (set.type != 1 && set.type != 2) refuse("set {} has type {}, not 1 or 2", set.name, set.type);
    for (const auto& [j, weight] : set.weights)
      if (!within(j, model.column_count()) || std::isnan(weight))
        refuse("set {} has a member that is no column, or a weight that is no number", set.name);
  }
}

std::optional<std::string> round_and_check(const Model& model, std::span<double> x) {
  const Violation as_given = worst_violation(model, x);
  for (int j = 0; j < model.column_count(); ++j)
    if (model.is_integer(j) && std::abs(x[j] - std::round(x[j])) > feasibility_tolerance)
      return as_given.describe(model);
  round_integers(model, x);
  const Violation as_rounded = worst_violation(model, x);
  if (as_rounded.acceptable()) return std::nullopt;
  return as_given.acceptable() ? "once the integers are rounded, " + as_rounded.describe(model)
                               : as_given.describe(model);
}

}  // namespace dejamip
