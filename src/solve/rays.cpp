#include "solve/rays.hpp"

#include <cmath>

namespace dejamip {

/// Minimises the cost over the recession cone, cut down to the unit box.
bool may_have_improving_ray(const Task& task) {
  const Model& model = task.model;
  const auto direction = [](double bound, double length) {
    return std::isinf(bound) ? std::copysign(length, bound) : 0;
  };
  bool tempted = false;
  for (int j = 0; j < model.column_count(); ++j)
    tempted |= model.cost[j] != 0 && std::isinf(model.cost[j] > 0 ? model.lower[j] : model.upper[j]);
  if (!tempted) return false;

  Model cone{.cost = model.cost, .rows = model.rows};
  cone.type.assign(model.column_count(), ColumnType::continuous);
  for (const double bound : model.lower) cone.lower.push_back(direction(bound, 1));
  for (const double bound : model.upper) cone.upper.push_back(direction(bound, 1));
  for (const double side : model.row_lower) cone.row_lower.push_back(direction(side, infinity));
  for (const double side : model.row_upper) cone.row_upper.push_back(direction(side, infinity));
  Incumbents rays(cone);
  constexpr int most_native_rows = 1000;
  const Engine& engine = cone.row_count() <= most_native_rows ? native_engine() : highs_engine();
  engine.run({.model = cone, .incumbents = rays, .limits = {.deadline = task.limits.deadline}});
  return rays.objective() < -1e-6;
}

}  // namespace dejamip
