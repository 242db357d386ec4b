#include "engines/native/cuts/knapsack.hpp"

namespace dejamip::native::cuts {
namespace {

/// An integer is treated as continuous where only a variable bound holds it in place.
bool rests_on_link(const Variable& variable, double coefficient) {
  if (!variable.lower_link && !variable.upper_link) return false;
  return std::abs(variable.value - variable.nearest_bound()) > tolerance &&
         (coefficient > 0 ? variable.below : variable.above) < tolerance;
}

}  // namespace

void Knapsack::shift(double amount) {
  capacity -= amount;
  magnitude_ += std::abs(amount);
}

bool Knapsack::add_continuous(int index, double coefficient, const Variable& variable) {
  if (variable.distance() == infinity) return false;
  // On a tie, take the bound that makes the coefficient positive, so that the term drops out.
  const bool from_upper = std::abs(variable.above - variable.below) > tolerance
                              ? variable.above < variable.below
                              : coefficient < 0;
  const double bound = from_upper ? variable.upper : variable.lower;
  const double distance = from_upper ? variable.above : variable.below;
  const double signed_coefficient = from_upper ? -coefficient : coefficient;
  const VariableBound* link = from_upper ? variable.upper_link : variable.lower_link;
  if (signed_coefficient < 0 && std::abs(variable.value - bound) <= distance + tolerance) link = nullptr;
  shift(coefficient * (link ? link->constant : bound));
  if (link) integer_part_.add(link->control, coefficient * link->slope);
  if (signed_coefficient < 0)
    continuous.push_back({index, from_upper, link, signed_coefficient, distance,
                          link ? infinity : variable.upper - variable.lower});
  return true;
}

bool Knapsack::load(const SparseSum& equation, double sign, double error, const Point& point) {
  integers.clear();
  continuous.clear();
  integer_part_.grow_to(point.variables.size());
  integer_part_.clear();
  capacity = error;
  magnitude_ = 0;
  for (const int index : equation.support()) {
    const double coefficient = sign * equation[index];
    if (coefficient == 0) continue;
    const Variable& variable = point[index];
    if (variable.lower == variable.upper)
      shift(coefficient * variable.lower);
    else if (variable.integer && !rests_on_link(variable, coefficient))
      integer_part_.add(index, coefficient);
    else if (!add_continuous(index, coefficient, variable))
      return false;
  }
  bool fractional = false;
  integer_magnitude = 0;
  for (const int index : integer_part_.support()) {
    const double coefficient = integer_part_[index];
    if (coefficient == 0) continue;
    const Variable& variable = point[index];
    integer_magnitude += variable.magnitude;
    const double bound = variable.nearest_bound();
    if (std::isinf(bound)) return false;
    shift(coefficient * bound);
    const bool from_upper = variable.nearer_upper();
    const double value = std::max(0.0, from_upper ? bound - variable.value : variable.value - bound);
    integers.push_back({index, from_upper, nullptr, from_upper ? -coefficient : coefficient,
                        value < tolerance ? 0 : value, variable.upper - variable.lower});
    fractional = fractional || is_fractional(value);
  }
  capacity += rounding_error * magnitude_;
  return fractional;
}

void Knapsack::complement(Term& term) {
  capacity -= term.coefficient * term.range;
  term.coefficient = -term.coefficient;
  term.value = term.range - term.value;
  term.from_upper = !term.from_upper;
}

double Knapsack::expand(double upper, const Point& point, SparseSum& left) const {
  left.clear();
  for (const auto* terms : {&integers, &continuous}) {
    for (const Term& term : *terms) {
      if (term.in_cut == 0) continue;
      const double coefficient = term.from_upper ? -term.in_cut : term.in_cut;
      left.add(term.variable, coefficient);
      if (term.link) {
        left.add(term.link->control, -coefficient * term.link->slope);
        upper += coefficient * term.link->constant;
      } else {
        upper += coefficient * (term.from_upper ? point[term.variable].upper : point[term.variable].lower);
      }
    }
  }
  return upper;
}

}  // namespace dejamip::native::cuts
