#include "engines/objective_grid.hpp"

#include <numeric>

namespace dejamip {
namespace {

double objective_step(const Model& model) {
  for (int j = 0; j < model.column_count(); ++j)
    if (model.cost[j] != 0 && !model.is_integer(j)) return 0;
  for (const double denominator : {1.0, 600.0, 1e4}) {
    std::int64_t divisor = 0;
    const bool whole = std::ranges::all_of(model.cost, [&](double cost) {
      const double scaled = std::abs(cost) * denominator;
      if (scaled > 1e12 || std::abs(scaled - std::round(scaled)) > 1e-13 * scaled) return false;
      divisor = std::gcd(divisor, std::llround(scaled));
      return true;
    });
    if (whole) return divisor == 0 ? 1 : divisor / denominator;
  }
  return 0;
}

}  // namespace

ObjectiveGrid::ObjectiveGrid(const Model& model) : offset_(model.offset), step_(objective_step(model)) {}

double ObjectiveGrid::cutoff(const Task& task, double best) const {
  // A hair inside the gap, so that rounding cannot leave it open.
  const double target =
      std::min(task.cutoff, std::isinf(best) ? best : best - 0.99 * task.limits.gap.allowance(best));
  if (step_ == 0 || std::isinf(target)) return target;
  const double steps = (target - offset_) / step_;
  const double last_wanted = std::ceil(steps - 1e-7 - 1e-14 * std::abs(steps)) - 1;
  return std::abs(steps) > 1e11 ? target : offset_ + (last_wanted + 0.01) * step_;
}

double ObjectiveGrid::round_up(double bound) const {
  const double steps = (bound - offset_) / step_;
  if (step_ == 0 || !(std::abs(steps) <= 1e11)) return bound;
  return offset_ + std::ceil(steps - 0.005) * step_;
}

}  // namespace dejamip
