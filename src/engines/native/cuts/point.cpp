#include "engines/native/cuts/point.hpp"

namespace dejamip::native::cuts {
namespace {

Variable make_variable(double value, double lower, double upper, bool integer, double magnitude) {
  if (integer) {
    lower = std::ceil(lower - tolerance);
    upper = std::floor(upper + tolerance);
  }
  return {value,   lower,   upper,    std::max(0.0, value - lower), std::max(0.0, upper - value), nullptr,
          nullptr, integer, magnitude};
}

/// Of two equally near bounds, the better has a fractional control, or else the smaller slope.
bool breaks_tie(const VariableBound& bound, const VariableBound& rival, std::span<const double> x) {
  const bool fractional = is_fractional(x[bound.control]);
  if (fractional != is_fractional(x[rival.control])) return fractional;
  return std::abs(bound.slope) < std::abs(rival.slope) - tolerance;
}

}  // namespace

void Point::load(const Relaxation& relaxation, const Implications& implications) {
  model = &relaxation.model;
  columns = model->column_count();
  const auto x = relaxation.x;
  variables.clear();
  for (int j = 0; j < columns; ++j)
    variables.push_back(make_variable(x[j], implications.lower(j), implications.upper(j),
                                      model->is_integer(j), 1 + std::abs(x[j])));
  for (int i = 0; i < model->row_count(); ++i) {
    bool integer = true;
    double activity = 0, magnitude = 0;
    for (const auto& [j, value] : model->rows[i]) {
      integer = integer && variables[j].integer && value == std::rint(value);
      activity += value * x[j];
      magnitude += std::abs(value) * variables[j].magnitude;
    }
    variables.push_back(
        make_variable(activity, model->row_lower[i], model->row_upper[i], integer, magnitude));
  }
  for (const VariableBound& bound : implications.variable_bounds()) {
    if (variables[bound.control].lower == variables[bound.control].upper) continue;
    Variable& variable = variables[bound.column];
    const double excess = variable.value - bound.constant - bound.slope * x[bound.control];
    const double distance = std::max(0.0, bound.upper ? -excess : excess);
    double& nearest = bound.upper ? variable.above : variable.below;
    const VariableBound*& link = bound.upper ? variable.upper_link : variable.lower_link;
    if (distance > nearest + tolerance) continue;
    if (link && distance > nearest - tolerance && !breaks_tie(bound, *link, x)) continue;
    link = &bound;
    nearest = distance;
  }
  operations += variables.size() + model->rows.nonzeros() + implications.variable_bounds().size();
}

}  // namespace dejamip::native::cuts
