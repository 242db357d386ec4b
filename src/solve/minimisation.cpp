#include "solve/minimisation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "solve/validate.hpp"

namespace dejamip {
namespace {

/// SCIP and HiGHS drop entries of up to this size.
constexpr double tiny_entry = 1e-9;

void round_to_infinity(std::vector<double>& values) {
  for (double& value : values)
    if (std::abs(value) >= engine_infinity) value = std::copysign(infinity, value);
}

/// A power of two that lifts the smallest entry clear of `tiny_entry`, if the row's largest number allows it.
double lifting_factor(std::span<const Entry> entries, double lower, double upper) {
  double smallest = infinity, largest = 0;
  for (const Entry& entry : entries) {
    smallest = std::min(smallest, std::abs(entry.value));
    largest = std::max(largest, std::abs(entry.value));
  }
  if (smallest > tiny_entry || smallest == 0) return 1;
  const double side =
      std::max(std::isfinite(lower) ? std::abs(lower) : 0, std::isfinite(upper) ? std::abs(upper) : 0);
  const double wanted = std::max(1e3 * tiny_entry / smallest, 1 / largest);
  const double factor = std::exp2(std::floor(std::log2(std::min({wanted, 1e4 / largest, 1e12 / side}))));
  return std::isfinite(factor) && factor * smallest > tiny_entry ? factor : 1;
}

void copy_rows(const Model& model, Model& result, std::vector<std::string>& warnings) {
  std::vector<bool> quadratic(model.row_count());
  for (const QuadraticRow& row : model.quadratic_rows) quadratic[row.row] = true;
  std::vector<Entry> entries;
  bool warned = false;
  for (int i = 0; i < model.row_count(); ++i) {
    const double factor =
        quadratic[i] ? 1 : lifting_factor(model.rows[i], result.row_lower[i], result.row_upper[i]);
    entries.clear();
    for (const auto& [j, value] : model.rows[i]) {
      if (value == 0) continue;
      entries.push_back({j, factor * value});
      if (factor * std::abs(value) <= tiny_entry && !std::exchange(warned, true))
        warnings.push_back(
            fmt::format("row {} has the entry {:g} for column {}, which is too small beside the "
                        "others for the bound to take it into account",
                        model.row_name(i), value, model.column_name(j)));
    }
    result.rows.append(entries);
    result.row_lower[i] *= factor;
    result.row_upper[i] *= factor;
  }
}

}  // namespace

Model minimisation_of(const Model& model, std::vector<std::string>& warnings) {
  Model result{.cost = model.cost,
               .lower = model.lower,
               .upper = model.upper,
               .type = model.type,
               .row_lower = model.row_lower,
               .row_upper = model.row_upper,
               .quadratic_cost = model.quadratic_cost,
               .quadratic_rows = model.quadratic_rows,
               .indicators = model.indicators,
               .sets = model.sets};
  for (auto* values : {&result.lower, &result.upper, &result.row_lower, &result.row_upper})
    round_to_infinity(*values);
  copy_rows(model, result, warnings);
  if (model.maximize) {
    for (double& cost : result.cost) cost = 0.0 - cost;
    for (QuadraticTerm& term : result.quadratic_cost) term.value = -term.value;
  }
  return result;
}

Model relaxation_of(Model model) {
  for (int j = 0; j < model.column_count(); ++j) {
    if (model.type[j] > ColumnType::integer) {
      const bool only_zero = model.lower[j] > model.upper[j];
      model.lower[j] = only_zero ? 0 : std::min(model.lower[j], 0.0);
      model.upper[j] = only_zero ? 0 : std::max(model.upper[j], 0.0);
    }
    model.type[j] = ColumnType::continuous;
  }
  for (const Indicator& indicator : model.indicators) {
    model.row_lower[indicator.row] = -infinity;
    model.row_upper[indicator.row] = infinity;
  }
  model.indicators.clear();
  model.sets.clear();
  return model;
}

}  // namespace dejamip
