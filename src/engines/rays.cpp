#include "engines/rays.hpp"

#include <cmath>

namespace dejamip {

bool tempts_to_infinity(const Model& model) {
  for (int j = 0; j < model.column_count(); ++j)
    if (model.cost[j] != 0 && std::isinf(model.cost[j] > 0 ? model.lower[j] : model.upper[j])) return true;
  return false;
}

/// Minimises the cost over the recession cone, cut down to the unit box.
std::optional<std::vector<double>> improving_ray(const Model& model, const Deadline& deadline) {
  if (!tempts_to_infinity(model)) return std::nullopt;
  const auto direction = [](double bound, double length) {
    return std::isinf(bound) ? std::copysign(length, bound) : 0;
  };
  Model cone{.cost = model.cost, .rows = model.rows};
  cone.type.assign(model.column_count(), ColumnType::continuous);
  for (const double bound : model.lower) cone.lower.push_back(direction(bound, 1));
  for (const double bound : model.upper) cone.upper.push_back(direction(bound, 1));
  for (const double side : model.row_lower) cone.row_lower.push_back(direction(side, infinity));
  for (const double side : model.row_upper) cone.row_upper.push_back(direction(side, infinity));
  Incumbents rays(cone);
  constexpr int most_native_rows = 1000;
  const Engine& engine = cone.row_count() <= most_native_rows ? native_engine() : highs_engine();
  engine.run({.model = cone, .incumbents = rays, .limits = {.deadline = deadline}});
  return rays.objective() < -1e-6 ? std::optional(rays.best()->x) : std::nullopt;
}

bool may_have_improving_ray(const Task& task) {
  return improving_ray(task.model, task.limits.deadline).has_value();
}

}  // namespace dejamip
