#include "engines/native/cuts/implications.hpp"

#include <algorithm>
#include <ranges>

namespace dejamip::native::cuts {
namespace {

/// Larger implied bounds are of no use to a cut, and larger activities are too inexact to give any.
constexpr double largest_bound = 1e8;
constexpr double operations_per_probe = 3000;

}  // namespace

Implications::Implications(const Model& model)
    : bound_(2 * model.cost.size(), infinity),
      probed_(model.cost.size()),
      bound_if_one_(bound_),
      conflicts_(bound_.size()) {
  for (int j = 0; j < model.column_count(); ++j) integer_.push_back(model.is_integer(j));
  for (int i = 0; i < model.row_count(); ++i) {
    add_side(model.rows[i], 1, model.row_upper[i]);
    add_side(model.rows[i], -1, -model.row_lower[i]);
  }
  uses_ = sides_.transposed(static_cast<int>(bound_.size()));
  slack_.assign(limit_.size(), -infinity);
  reach_.assign(limit_.size(), infinity);
  queued_.assign(limit_.size(), 1);
  for (int side = 0; side < sides_.size(); ++side) queue_.push_back(side);
  restrict_to(model);
}

void Implications::add_side(std::span<const Entry> row, double sign, double limit) {
  if (limit == infinity) return;
  std::vector<Entry>& terms = if_one_;
  terms.clear();
  for (const auto& [j, value] : row) terms.push_back({2 * j + (sign * value < 0), std::abs(value)});
  sides_.append(terms);
  limit_.push_back(limit);
  if (row.size() != 2 || integer_[row[0].index] == integer_[row[1].index]) return;
  const auto [bounded, control] =
      integer_[row[1].index] ? std::pair(row[0], row[1]) : std::pair(row[1], row[0]);
  variable_bounds_.push_back({bounded.index, control.index, sign * limit / bounded.value,
                              -control.value / bounded.value, sign * bounded.value > 0});
}

void Implications::restrict_to(const Model& model) {
  for (int literal = 0; literal < bound_.size(); ++literal) {
    const int j = literal / 2;
    double bound = literal % 2 == 0 ? model.upper[j] : -model.lower[j];
    if (integer_[j]) bound = std::floor(bound + tolerance);
    bound = std::max(bound, -bound_[literal ^ 1]);
    if (bound < bound_[literal]) tighten(literal, bound);
  }
  commit();
}

void Implications::commit() {
  propagate(10.0 * static_cast<double>(sides_.nonzeros()) + operations_per_probe);
  old_bounds_.clear();
}

void Implications::tighten(int literal, double bound) {
  const double change = bound_[literal] - bound;
  old_bounds_.push_back({literal, bound_[literal]});
  bound_[literal] = bound;
  operations_ += uses_[literal ^ 1].size();
  for (const auto& [side, value] : uses_[literal ^ 1]) {
    if (supposing_) old_slacks_.push_back({side, slack_[side]});
    slack_[side] -= value * change;
    if (slack_[side] >= reach_[side] || queued_[side]) continue;
    queued_[side] = 1;
    queue_.push_back(side);
  }
}

bool Implications::scan(int side) {
  double slack = limit_[side], magnitude = std::abs(slack), reach = 0;
  int unbounded = -1;
  for (const auto& [literal, value] : sides_[side]) {
    ++operations_;
    const double least = -bound_[literal ^ 1];
    reach = std::max(reach, value * (bound_[literal] - least));
    if (least == -infinity) {
      if (unbounded >= 0) return true;
      unbounded = literal;
    } else {
      slack -= value * least;
      magnitude += std::abs(value * least);
    }
  }
  if (unbounded < 0) {
    if (!supposing_) {
      slack_[side] = slack;
      reach_[side] = reach;
    }
    if (slack < -tolerance * (1 + magnitude)) return false;
    if (slack >= reach) return true;
    slack = std::max(slack, 0.0);
  }
  for (const auto& [literal, value] : sides_[side]) {
    if ((unbounded >= 0 && literal != unbounded) || magnitude > largest_bound * value) continue;
    const double least = -bound_[literal ^ 1], old = bound_[literal];
    double bound = slack / value + (unbounded < 0 ? least : 0);
    if (integer_[literal / 2]) bound = std::floor(bound + 10 * tolerance);
    // Small steps could go on for ever.
    const double range = old - least < infinity ? old - least : std::abs(bound);
    const double least_step = integer_[literal / 2] ? 0.5 : std::max(1e-3, 0.02 * range);
    if (bound < old - least_step) tighten(literal, bound);
  }
  return true;
}

bool Implications::propagate(double allowance) {
  const double stop = operations_ + allowance;
  const std::size_t direct = queue_.size();
  bool feasible = true;
  for (std::size_t next = 0; next < queue_.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
    const int side = queue_[next];
    queued_[side] = 0;
    if (feasible && (next < direct || operations_ < stop)) feasible = scan(side);
  }
  queue_.clear();
  return feasible;
}

bool Implications::suppose(int literal, std::vector<Entry>& implied) {
  supposing_ = true;
  tighten(literal ^ 1, -bound_[literal]);
  const bool feasible = propagate(operations_per_probe);
  implied.clear();
  for (const auto& [changed, old] : old_bounds_ | std::views::drop(1)) {
    if (bound_[changed] == infinity) continue;  // Listed already.
    implied.push_back({changed, bound_[changed]});
    bound_[changed] = infinity;
  }
  for (const auto& [changed, old] : old_bounds_ | std::views::reverse) bound_[changed] = old;
  for (const auto& [side, old] : old_slacks_ | std::views::reverse) slack_[side] = old;
  old_bounds_.clear();
  old_slacks_.clear();
  supposing_ = false;
  return feasible;
}

void Implications::probe(int column) {
  if (probed_[column] || !is_binary(column)) return;
  probed_[column] = 1;
  for (const int literal : {2 * column, 2 * column + 1}) {
    std::vector<Entry>& implied = literal % 2 == 0 ? if_one_ : if_zero_;
    if (!suppose(literal, implied)) {
      tighten(literal, bound_[literal] - 1);
      commit();
      return;
    }
    for (const Entry& entry : implied)
      if (is_binary(entry.index / 2)) conflicts_[literal].push_back(entry.index);
    std::ranges::sort(conflicts_[literal]);
  }
  record_variable_bounds(column);
}

void Implications::record_variable_bounds(int control) {
  const auto record = [&](int literal, double at_zero) {
    const double at_one = std::min(bound_[literal], bound_if_one_[literal]);
    bound_if_one_[literal] = infinity;
    if (is_binary(literal / 2) || !(std::abs(at_one - at_zero) < largest_bound) || at_one == at_zero) return;
    const double sign = literal % 2 == 0 ? 1 : -1;
    variable_bounds_.push_back({literal / 2, control, sign * at_zero, sign * (at_one - at_zero), sign > 0});
  };
  for (const auto& [literal, bound] : if_one_) bound_if_one_[literal] = bound;
  for (const auto& [literal, bound] : if_zero_) record(literal, bound);
  for (const Entry& entry : if_one_) record(entry.index, bound_[entry.index]);
}

}  // namespace dejamip::native::cuts
