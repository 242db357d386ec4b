// The primal simplex iteration, with devex pricing, for an LP that gains columns.
#include "engines/native/lp/simplex.hpp"

namespace dejamip::native {
namespace {

constexpr double least_pivot = 1e-9;
constexpr double harris_tolerance = 1e-9;
/// How far basic values are moved inside their bounds, at least.
constexpr double looseness = 1e-6;

}  // namespace

void Simplex::open_column(int column) {
  column_upper_[column] = infinity;
  direction_[column] = 1;
  reduced_cost_[column] = problem_.cost[column];
  for (const auto& [i, value] : problem_.column[column].entries) reduced_cost_[column] -= value * dual(i);
  ++now_->free_columns;
}

LpStatus Simplex::reoptimize(int pivot_limit) {
  settle();
  for (; pivot_limit > 0; --pivot_limit) {
    if (kernels_.most_infeasible(value_, lower_, upper_, weight_, rows_ + now_->width, primal_tolerance) >=
        0) {
      for (int v = 0; v < columns_ + now_->slots; ++v)
        if (direction_[v] * reduced_cost_[v] < 0) reduced_cost_[v] = 0;
      for (const int j : unbounded_columns_) reduced_cost_[j] = 0;
      const std::int64_t before = pivots_;
      if (const LpStatus status = solve(infinity, pivot_limit); status != LpStatus::optimal) return status;
      pivot_limit -= static_cast<int>(pivots_ - before);
    }
    compute_duals();
    now_->perturbed = false;
    if (most_attractive({}) < 0) {
      refresh_objective();
      return LpStatus::optimal;
    }
    const LpStatus status = improve(pivot_limit);
    refresh_values();
    if (status == LpStatus::unbounded) return status;
  }
  return LpStatus::pivot_limit;
}

/// The nonbasic variable with the largest (reduced cost)^2 / weight that would lower the objective, or -1.
/// Weights run over [columns | rows]; with none, each is 1.
int Simplex::most_attractive(std::span<const double> weights) const {
  int best = -1;
  double best_score = 0;
  const auto consider = [&](int v, double slope) {
    const double weight = weights.empty() ? 1 : weights[v < columns_ ? v : columns_ + tight_[v - columns_]];
    if (slope * slope <= best_score * weight) return;
    best_score = slope * slope / weight;
    best = v;
  };
  const double tolerance = problem_.cost_tolerance;
  for (int v = 0, length = columns_ + now_->slots; v < length; ++v)
    if (const double slope = direction_[v] * reduced_cost_[v]; slope < -tolerance) consider(v, slope);
  for (const int j : unbounded_columns_)
    if (position_[j] < 0 && column_lower_[j] == -infinity && column_upper_[j] == infinity &&
        std::abs(reduced_cost_[j]) > tolerance)
      consider(j, reduced_cost_[j]);
  workspace_.operations += 0.8 * (columns_ + now_->slots);
  return best;
}

/// Stands for a small random change of the sides, which keeps a degenerate vertex from stalling the search.
/// refresh_values() undoes it.
void Simplex::loosen_values() {
  auto noise = static_cast<std::uint32_t>(pivots_);
  for (int b = 0; b < rows_ + now_->width; ++b) {
    noise = noise * 1664525 + 1013904223;
    const double margin = looseness * (1 + 0x1p-32 * noise);
    if (weight_[b] < infinity && upper_[b] - lower_[b] > 4 * margin)
      value_[b] = std::clamp(value_[b], lower_[b] + margin, upper_[b] - margin);
  }
}

/// Harris's test on column_, as the entering variable moves by `way`: the basic variable with the largest
/// pivot among those that block about first, and the step. Gives -1 and infinity if none blocks.
std::pair<int, double> Simplex::primal_ratio_test(double way) const {
  const auto room = [&](int b) {
    return std::max(0.0, way * column_[b] > 0 ? upper_[b] - value_[b] : value_[b] - lower_[b]);
  };
  int count = 0;
  double limit = infinity;
  for (int b = 0, length = rows_ + now_->width; b < length; ++b) {
    if (std::abs(column_[b]) <= least_pivot || weight_[b] == infinity ||
        room(b) > limit * std::abs(column_[b]))
      continue;
    limit = std::min(limit, (room(b) + harris_tolerance) / std::abs(column_[b]));
    if (limit < infinity) places_[count++] = b;
  }
  workspace_.operations += 1.5 * (rows_ + now_->width);
  int best = -1;
  for (const int b : std::span(places_, count))
    if (room(b) <= limit * std::abs(column_[b]) &&
        (best < 0 || std::abs(column_[b]) > std::abs(column_[best])))
      best = b;
  return {best, best < 0 ? infinity : room(best) / std::abs(column_[best])};
}

/// Pivots from a feasible basis until no variable attracts, or the inverse is made anew.
LpStatus Simplex::improve(int& pivot_limit) {
  loosen_values();
  std::vector<double> weights(columns_ + rows_, 1);
  const auto weight_of = [&](int v) -> double& {
    return weights[v < columns_ ? v : columns_ + tight_[v - columns_]];
  };
  for (; pivot_limit > 0; --pivot_limit) {
    const int entering = most_attractive(weights);
    if (entering < 0) return LpStatus::optimal;
    const double way = reduced_cost_[entering] < 0 ? 1 : -1;
    compute_whole_column(entering);
    const auto [leaving, step] = primal_ratio_test(way);
    const double range = entering < columns_
                             ? column_upper_[entering] - column_lower_[entering]
                             : upper_[tight_[entering - columns_]] - lower_[tight_[entering - columns_]];
    if (range <= step && range < infinity) {
      if (entering < columns_) move_column(entering, way * range);
      direction_[entering] = -way;
      now_->unsettled = true;
      settle();
      continue;
    }
    if (leaving < 0 && now_->age == 0) return LpStatus::unbounded;
    if (leaving < 0) break;

    const double sign = way * column_[leaving] < 0 ? 1 : -1;
    value_[leaving] = std::clamp(value_[leaving], lower_[leaving], upper_[leaving]);
    compute_row(leaving);
    const double scale = weight_of(entering) / (row_[entering] * row_[entering]);
    for (int j = 0; j < columns_; ++j) weights[j] = std::max(weights[j], scale * row_[j] * row_[j]);
    for (int v = columns_; v < columns_ + now_->slots; ++v)
      weight_of(v) = std::max(weight_of(v), scale * row_[v] * row_[v]);
    weights[leaving < rows_ ? columns_ + leaving : basic_[leaving - rows_]] = std::max(1.0, scale);
    workspace_.operations += 0.5 * columns_ + 2 * now_->slots;
    if (!std::isfinite(scale) ||
        !pivot(leaving, sign,
               {.entering = entering, .length = sign * reduced_cost_[entering] / row_[entering]}) ||
        now_->age > 400 + 3 * now_->slots)
      break;
  }
  if (pivot_limit > 0) refactor();
  return LpStatus::pivot_limit;
}

}  // namespace dejamip::native
