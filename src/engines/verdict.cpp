#include "engines/verdict.hpp"

#include <algorithm>
#include <cmath>

#include "model/check.hpp"

namespace dejamip {
namespace {

bool admits_nothing(double lower, double upper) {
  return lower == infinity || upper == -infinity || lower - upper > 1e-9;
}

bool plainly_infeasible(const Model& model) {
  for (int j = 0; j < model.column_count(); ++j) {
    if (model.type[j] > ColumnType::integer) continue;
    const auto [lower, upper] = usable_bounds(model, j);
    if (admits_nothing(lower, upper)) return true;
  }
  std::vector<bool> conditional(model.row_count());
  for (const Indicator& indicator : model.indicators) conditional[indicator.row] = true;
  for (int i = 0; i < model.row_count(); ++i)
    if (!conditional[i] && admits_nothing(model.row_lower[i], model.row_upper[i])) return true;
  return false;
}

}  // namespace

double to_beat(const Task& task) { return std::min(task.incumbents.objective(), task.cutoff); }

std::optional<Outcome> settle_at_sight(const Task& task) {
  if (task.model.column_count() == 0)
    return Outcome{
        .stop = Stop::finished, .bound = task.incumbents.offer({}).value_or(infinity), .explored = 1};
  if (plainly_infeasible(task.model))
    return Outcome{.stop = Stop::finished, .bound = task.incumbents.objective(), .explored = 1};
  if (task.limits.deadline.expired() || task.limits.nodes <= 0) return Outcome{.stop = Stop::limit};
  return std::nullopt;
}

Outcome judge(const Task& task, Outcome claim) {
  const double incumbent = task.incumbents.objective(), target = std::min(incumbent, task.cutoff);
  const Gap& gap = task.limits.gap;
  if (std::isfinite(incumbent) &&
      claim.bound - incumbent > gap.allowance(incumbent) + feasibility_tolerance * (1 + std::abs(incumbent)))
    claim.bound = -infinity;
  claim.bound = std::min(claim.bound, incumbent);

  // An engine evaluates its best point a little differently from the check, which a gap of zero would show.
  const double round_off = feasibility_tolerance + 1e-9 * std::abs(target);
  if (claim.stop == Stop::finished && std::isfinite(target) && !gap.closed(target, claim.bound) &&
      target - claim.bound <= round_off)
    claim.bound = target;

  if (claim.bound >= target || gap.closed(target, claim.bound)) {
    claim.stop = Stop::finished;
    claim.explored = 1;
  } else if (claim.stop == Stop::finished) {
    claim.stop = task.limits.deadline.expired() ? Stop::limit : Stop::gave_up;
  }
  if (claim.stop != Stop::gave_up) claim.disputed.clear();
  return claim;
}

}  // namespace dejamip
