#include "engines/restriction.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engines/verdict.hpp"
#include "model/check.hpp"

namespace dejamip {
namespace {

void confine(Model& model, const Range& range) {
  const int j = range.column;
  model.lower[j] = std::max(model.lower[j], range.lower);
  model.upper[j] = std::min(model.upper[j], range.upper);
  const bool may_be_off = model.type[j] > ColumnType::integer && range.lower <= 0 && range.upper >= 0;
  if (may_be_off && model.lower[j] <= model.upper[j]) return;
  if (may_be_off) model.lower[j] = model.upper[j] = 0;
  model.type[j] = model.is_integer(j) ? ColumnType::integer : ColumnType::continuous;
}

double leeway(double side) { return feasibility_tolerance * std::max(1.0, std::abs(side)); }

}  // namespace

Restriction::Restriction(const Model& whole, std::span<const Range> ranges) : fixed_(whole.column_count()) {
  const bool plain = whole.is_plain();
  Model confined =
      plain ? Model{.cost = whole.cost, .lower = whole.lower, .upper = whole.upper, .type = whole.type}
            : whole;
  for (const Range& range : ranges) confine(confined, range);
  if (plain) {
    keep_free_columns(whole, confined);
    return;
  }
  model_ = std::move(confined);
  kept_.resize(whole.column_count());
  std::iota(kept_.begin(), kept_.end(), 0);
}

void Restriction::keep_free_columns(const Model& whole, const Model& confined) {
  std::vector<int> position(whole.column_count(), -1);
  for (int j = 0; j < whole.column_count(); ++j) {
    const auto [lower, upper] = usable_bounds(confined, j);
    if (lower == upper && std::isfinite(lower)) {
      fixed_[j] = lower;
    } else {
      position[j] = model_.add_column(whole.cost[j], lower, upper, whole.type[j]);
      kept_.push_back(j);
    }
  }
  const int constant = model_.add_column(whole.objective(fixed_), 1, 1, ColumnType::continuous);

  std::vector<Entry> entries;
  for (int i = 0; i < whole.row_count(); ++i) {
    entries.clear();
    double shift = 0, least = 0, most = 0;
    for (const auto& [index, value] : whole.rows[i]) {
      const int j = position[index];
      shift += value * fixed_[index];
      if (j < 0) continue;
      entries.push_back({j, value});
      least += value * (value > 0 ? model_.lower[j] : model_.upper[j]);
      most += value * (value > 0 ? model_.upper[j] : model_.lower[j]);
    }
    const double lower = whole.row_lower[i] - shift, upper = whole.row_upper[i] - shift;
    if (entries.empty()) {
      // Crossed bounds let every engine see at once that the fixed columns violate a row.
      if (lower > leeway(whole.row_lower[i]) || upper < -leeway(whole.row_upper[i]))
        model_.upper[constant] = 0;
    } else if (!(least >= lower && most <= upper)) {
      model_.add_row(lower, entries, upper);
    }
  }
}

void Restriction::add_row(std::span<const Entry> entries, double upper) {
  std::vector<Entry> kept;
  for (const auto& [j, value] : entries)
    if (const auto place = std::ranges::lower_bound(kept_, j); place != kept_.end() && *place == j)
      kept.push_back({static_cast<int>(place - kept_.begin()), value});
  model_.add_row(-infinity, kept, upper - dot(entries, fixed_));
}

std::vector<double> Restriction::project(std::span<const double> x) const {
  std::vector<double> point(model_.column_count(), 1);
  for (int j = 0; j < kept_.size(); ++j) point[j] = x[kept_[j]];
  return point;
}

std::vector<double> Restriction::expand(std::span<const double> x) const {
  std::vector<double> point = fixed_;
  for (int j = 0; j < kept_.size(); ++j) point[kept_[j]] = x[j];
  return point;
}

Outcome Restriction::search(const Task& parent, const std::function<Outcome(Task&)>& run,
                            Incumbents::Repair repair) const {
  Incumbents found(model_, 1, std::move(repair), [&](const Incumbents::Solution& solution) {
    parent.incumbents.offer(expand(solution.x));
  });
  Task task{.model = model_,
            .incumbents = found,
            .limits = parent.limits,
            .cutoff = to_beat(parent),
            .deterministic = parent.deterministic,
            .seed = parent.seed,
            .strict = parent.strict};
  if (auto settled = settle_at_sight(task)) return *std::move(settled);
  return run(task);
}

}  // namespace dejamip
