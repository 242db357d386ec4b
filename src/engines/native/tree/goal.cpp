#include "engines/native/tree/goal.hpp"

#include <numeric>

namespace dejamip::native {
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

Goal::Goal(const Task& task, const Options& options, const Stage& stage)
    : task(task),
      options(options),
      stage(stage),
      integers(stage.model.integer_count()),
      timetable(task),
      step_(objective_step(stage.model)),
      locks_(stage.model.column_count()) {
  const Model& model = stage.model;
  for (int i = 0; i < model.row_count(); ++i) {
    for (const auto& [j, value] : model.rows[i]) {
      locks_[j][value > 0] += model.row_upper[i] < infinity;
      locks_[j][value < 0] += model.row_lower[i] > -infinity;
    }
  }
  if (!options.known_optimum.empty()) known_optimum_ = project(options.known_optimum);
}

double Goal::cutoff(double best) const {
  // A hair inside the gap, so that rounding cannot leave it open.
  const double target =
      std::min(task.cutoff, std::isinf(best) ? best : best - 0.99 * task.limits.gap.allowance(best));
  if (step_ == 0 || std::isinf(target)) return target;
  const double steps = (target - stage.model.offset) / step_;
  const double last_wanted = std::ceil(steps - 1e-7 - 1e-14 * std::abs(steps)) - 1;
  return std::abs(steps) > 1e11 ? target : stage.model.offset + (last_wanted + 0.01) * step_;
}

double Goal::round_up(double bound) const {
  const double steps = (bound - stage.model.offset) / step_;
  if (step_ == 0 || !(std::abs(steps) <= 1e11)) return bound;
  return stage.model.offset + std::ceil(steps - 0.005) * step_;
}

std::vector<double> Goal::guide() const {
  const auto best = task.incumbents.best();
  return best ? project(best->x) : std::vector<double>{};
}

std::vector<double> Goal::project(std::span<const double> x) const {
  std::vector<double> projected;
  projected.reserve(stage.origin.size());
  for (const int j : stage.origin) projected.push_back(x[j]);
  return projected;
}

}  // namespace dejamip::native
