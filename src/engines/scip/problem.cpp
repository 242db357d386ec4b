#include "engines/scip/problem.hpp"

#include <scip/cons_bounddisjunction.h>
#include <scip/cons_indicator.h>
#include <scip/cons_linear.h>
#include <scip/cons_nonlinear.h>
#include <scip/cons_sos1.h>
#include <scip/cons_sos2.h>

#include <algorithm>
#include <array>

#include "model/check.hpp"

namespace dejamip::scip {

Problem::Problem(SCIP* scip, const Model& model) : scip_(scip), model_(model) {
  check(SCIPcreateProbBasic(scip, "model"));
  for (int j = 0; j < model.column_count(); ++j) add_column(j);
  if (!model.quadratic_cost.empty()) stand_in(model.quadratic_cost, 1);

  std::vector<const std::vector<QuadraticTerm>*> terms(model.row_count());
  for (const QuadraticRow& row : model.quadratic_rows) terms[row.row] = &row.terms;
  std::vector<const Indicator*> indicators(model.row_count());
  for (const Indicator& indicator : model.indicators) indicators[indicator.row] = &indicator;
  for (int i = 0; i < model.row_count(); ++i) add_row(i, terms[i], indicators[i]);
  for (const SpecialOrderedSet& set : model.sets) add_set(set);
}

std::vector<double> Problem::point(SCIP_SOL* solution) const {
  std::vector<double> x;
  x.reserve(columns_.size());
  for (SCIP_VAR* column : columns_) x.push_back(from_scip(scip_, SCIPgetSolVal(scip_, solution, column)));
  return x;
}

SCIP_SOL* Problem::solution(std::span<const double> x) const {
  SCIP_SOL* solution = nullptr;
  check(SCIPcreateOrigSol(scip_, &solution, nullptr));
  for (int j = 0; j < columns_.size(); ++j) check(SCIPsetSolVal(scip_, solution, columns_[j], x[j]));
  for (const auto& [variable, value] : auxiliaries_)
    check(SCIPsetSolVal(scip_, solution, variable, value(solution)));
  return solution;
}

double Problem::to_scip(double value) const {
  return std::clamp(value, -SCIPinfinity(scip_), SCIPinfinity(scip_));
}

std::string Problem::next_constraint_name() const { return "c" + std::to_string(SCIPgetNOrigConss(scip_)); }

SCIP_VAR* Problem::add_variable(double cost, double lower, double upper, bool integer) {
  const SCIP_VARTYPE type = !integer                   ? SCIP_VARTYPE_CONTINUOUS
                            : lower >= 0 && upper <= 1 ? SCIP_VARTYPE_BINARY
                                                       : SCIP_VARTYPE_INTEGER;
  const std::string name = "x" + std::to_string(SCIPgetNOrigVars(scip_));
  SCIP_VAR* variable = nullptr;
  check(SCIPcreateVarBasic(scip_, &variable, name.c_str(), to_scip(lower), to_scip(upper), cost, type));
  check(SCIPaddVar(scip_, variable));
  SCIP_VAR* reference = variable;
  check(SCIPreleaseVar(scip_, &reference));
  return variable;
}

void Problem::add(SCIP_CONS* constraint) {
  check(SCIPaddCons(scip_, constraint));
  check(SCIPreleaseCons(scip_, &constraint));
}

void Problem::add_column(int column) {
  auto [lower, upper] = usable_bounds(model_, column);
  const bool semi = model_.type[column] > ColumnType::integer;
  if (semi && lower > upper) lower = upper = 0;
  SCIP_VAR* variable = add_variable(model_.cost[column], semi ? std::min(lower, 0.0) : lower,
                                    semi ? std::max(upper, 0.0) : upper, model_.is_integer(column));
  columns_.push_back(variable);
  if (!semi || (lower <= 0 && upper >= 0)) return;

  // The hole between zero and the bounds: x is at most its near end or at least its far end.
  std::array variables{variable, variable};
  std::array sides{SCIP_BOUNDTYPE_UPPER, SCIP_BOUNDTYPE_LOWER};
  std::array ends{std::min(upper, 0.0), std::max(lower, 0.0)};
  SCIP_CONS* constraint = nullptr;
  check(SCIPcreateConsBasicBounddisjunction(scip_, &constraint, next_constraint_name().c_str(), 2,
                                            variables.data(), sides.data(), ends.data()));
  add(constraint);
}

void Problem::add_row(int row, const std::vector<QuadraticTerm>* terms, const Indicator* indicator) {
  const double lower = model_.row_lower[row], upper = model_.row_upper[row];
  if (lower == -infinity && upper == infinity) return;
  Sum sum;
  for (const auto& [index, value] : model_.rows[row]) {
    sum.variables.push_back(columns_[index]);
    sum.values.push_back(value);
  }
  if (indicator) {
    if (terms) {
      sum.variables.push_back(stand_in(*terms, 0));
      sum.values.push_back(1);
    }
    if (upper < infinity) add_indicator(*indicator, sum, 1, upper);
    if (lower > -infinity) add_indicator(*indicator, sum, -1, lower);
  } else if (terms) {
    add_quadratic(lower, sum, *terms, upper);
  } else {
    SCIP_CONS* constraint = nullptr;
    check(SCIPcreateConsBasicLinear(scip_, &constraint, next_constraint_name().c_str(), sum.values.size(),
                                    sum.variables.data(), sum.values.data(), to_scip(lower), to_scip(upper)));
    check(SCIPsetConsDynamic(scip_, constraint, TRUE));  // As SCIP's own readers do.
    add(constraint);
  }
}

void Problem::add_quadratic(double lower, Sum sum, std::span<const QuadraticTerm> terms, double upper) {
  std::vector<SCIP_VAR*> first, second;
  std::vector<double> values;
  for (const QuadraticTerm& term : terms) {
    first.push_back(columns_[term.first]);
    second.push_back(columns_[term.second]);
    values.push_back(term.value);
  }
  SCIP_CONS* constraint = nullptr;
  check(SCIPcreateConsBasicQuadraticNonlinear(scip_, &constraint, next_constraint_name().c_str(),
                                              sum.values.size(), sum.variables.data(), sum.values.data(),
                                              values.size(), first.data(), second.data(), values.data(),
                                              to_scip(lower), to_scip(upper)));
  add(constraint);
}

SCIP_VAR* Problem::stand_in(std::span<const QuadraticTerm> terms, double cost) {
  SCIP_VAR* variable = add_variable(cost, -infinity, infinity, false);
  add_quadratic(cost > 0 ? -infinity : 0, {{variable}, {-1}}, terms, 0);
  auxiliaries_.emplace_back(variable, [this, terms](SCIP_SOL* solution) {
    double total = 0;
    for (const auto& [first, second, value] : terms)
      total += value * SCIPgetSolVal(scip_, solution, columns_[first]) *
               SCIPgetSolVal(scip_, solution, columns_[second]);
    return total;
  });
  return variable;
}

/// Adds: if the indicator is active, then sign * sum <= sign * side.
void Problem::add_indicator(const Indicator& indicator, Sum sum, double sign, double side) {
  for (double& value : sum.values) value *= sign;
  SCIP_VAR* active = columns_[indicator.column];
  if (!indicator.active_value) check(SCIPgetNegatedVar(scip_, active, &active));
  SCIP_CONS* constraint = nullptr;
  check(SCIPcreateConsBasicIndicator(scip_, &constraint, next_constraint_name().c_str(), active,
                                     sum.values.size(), sum.variables.data(), sum.values.data(),
                                     to_scip(sign * side)));
  auxiliaries_.emplace_back(SCIPgetSlackVarIndicator(constraint), [=, this](SCIP_SOL* solution) {
    if (SCIPgetSolVal(scip_, solution, active) > 0.5) return 0.0;
    double excess = -sign * side;
    for (int k = 0; k < sum.values.size(); ++k)
      excess += sum.values[k] * SCIPgetSolVal(scip_, solution, sum.variables[k]);
    return std::max(0.0, excess);
  });
  add(constraint);
}

void Problem::add_set(SpecialOrderedSet set) {
  if (set.weights.size() <= set.type) return;
  // Ranks stand for the weights, so that ties fall as they do in the solution check.
  std::ranges::stable_sort(set.weights, {}, &Entry::value);
  Sum members;
  for (const Entry& member : set.weights) {
    members.variables.push_back(columns_[member.index]);
    members.values.push_back(members.variables.size());
  }
  SCIP_CONS* constraint = nullptr;
  const auto create = set.type == 1 ? SCIPcreateConsBasicSOS1 : SCIPcreateConsBasicSOS2;
  check(create(scip_, &constraint, next_constraint_name().c_str(), members.values.size(),
               members.variables.data(), members.values.data()));
  add(constraint);
}

}  // namespace dejamip::scip
