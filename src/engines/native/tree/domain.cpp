#include "engines/native/tree/domain.hpp"

#include <cmath>
#include <cstring>
#include <utility>

#include "model/check.hpp"

namespace dejamip::native {
namespace {

/// Larger bounds count as missing: their terms would drown the others in an activity.
constexpr double huge = 1e8;

}  // namespace

Domain::Domain(const Problem& problem, Workspace& workspace) : problem_(problem), workspace_(workspace) {
  Arena& arena = workspace.arena;
  const int sides = 2 * problem.rows;
  state_bytes_ = problem.columns * sizeof(Bounds) + sides * sizeof(Side);
  bounds_ = reinterpret_cast<Bounds*>(arena.take<std::byte>(state_bytes_));
  sides_ = reinterpret_cast<Side*>(bounds_ + problem.columns);
  rounding_ = arena.take<double>(problem.rows);
  queue_ = arena.take<int>(sides);
  queued_ = arena.filled(sides, false);
  changed_ = arena.take<int>(problem.columns);
  listed_ = arena.filled(problem.columns, false);

  for (int j = 0; j < problem.columns; ++j) {
    const double lower = problem.box.lower[j], upper = problem.box.upper[j];
    bounds_[j] = {lower < -huge ? -infinity : lower, upper > huge ? infinity : upper};
  }
  for (int i = 0; i < problem.rows; ++i) {
    Side above{problem.row_upper[i]}, below{-problem.row_lower[i]};
    double reach = 0, magnitude = 0;
    const auto add = [&](Side& side, double term) {
      if (std::isinf(term)) {
        ++side.unbounded;
      } else {
        side.slack -= term;
        magnitude += std::abs(term);
      }
    };
    for (const auto& [j, value] : problem.row[i].entries) {
      const auto [least, most] = std::minmax({value * bounds_[j].lower, value * bounds_[j].upper});
      add(above, least);
      add(below, -most);
      reach = std::max(reach, most - least);
    }
    above.reach = below.reach = static_cast<float>(reach);
    sides_[2 * i] = above;
    sides_[2 * i + 1] = below;
    rounding_[i] = 1e-14 * magnitude;
    wake(2 * i);
    wake(2 * i + 1);
  }
  workspace.operations += 3.0 * problem.nonzeros + 10.0 * problem.rows;
}

inline void Domain::wake(int side) {
  const Side& state = sides_[side];
  if (!(state.slack < state.reach) || state.unbounded > 1 || queued_[side]) return;
  queued_[side] = true;
  const int place = queue_front_ + queue_size_++;
  queue_[place < 2 * problem_.rows ? place : place - 2 * problem_.rows] = side;
}

void Domain::shift(int column, double before, double after, bool upper) {
  const bool appears = std::isinf(before);
  const double distance = appears ? after : after - before;
  const auto entries = problem_.column[column].entries;
  for (const auto& [i, value] : entries) {
    const bool negated = (value > 0) == upper;
    Side& side = sides_[2 * i + negated];
    side.slack -= (negated ? -value : value) * distance;
    if (appears) {
      --side.unbounded;
      rounding_[i] = std::max(rounding_[i], 1e-14 * std::abs(value * after));
    }
    wake(2 * i + negated);
  }
  workspace_.operations += 5 + 2.0 * entries.size();
}

void Domain::tighten(int column, double lower, double upper) {
  Bounds& bounds = bounds_[column];
  if (lower > bounds.lower && lower >= -huge) shift(column, std::exchange(bounds.lower, lower), lower, false);
  if (upper < bounds.upper && upper <= huge) shift(column, std::exchange(bounds.upper, upper), upper, true);
  empty_ |= column < problem_.integers && bounds.lower > bounds.upper;
}

bool Domain::scan(int side) {
  const Side state = sides_[side];
  const double sign = side % 2 == 0 ? 1 : -1, rounding = rounding_[side / 2];
  const double tolerance = feasibility_tolerance + 10 * rounding;
  if (state.unbounded == 0 && state.slack < -tolerance) return false;
  const auto entries = problem_.row[side / 2].entries;
  const double slack = state.unbounded == 0 ? std::max(state.slack, 0.0) : state.slack;
  workspace_.operations += 10 + 1.5 * entries.size();
  for (const auto& [j, entry] : entries) {
    const auto [lower, upper] = bounds_[j];
    const double size = std::abs(entry);
    if (state.unbounded == 0 && size * (upper - lower) <= slack + tolerance) continue;
    // Reflect the column so that the row caps it from above.
    const bool caps = sign * entry > 0;
    const double from = caps ? lower : -upper, to = caps ? upper : -lower;
    if ((state.unbounded == 1 && std::isfinite(from)) || size < 1e-6) continue;
    double cap = (std::isfinite(from) ? from : 0) + slack / size;
    if (j < problem_.integers) {
      cap = std::floor(cap + tolerance / size);
    } else {
      cap = state.unbounded == 0 && slack + rounding <= 1e-10 ? from : cap + (1e-9 + rounding) / size;
      if (to - cap < 0.1 * (std::isfinite(to - from) ? to - from : 1 + std::abs(cap))) continue;
    }
    if (cap >= to || std::abs(cap) > huge) continue;
    tighten(j, caps ? -infinity : -cap, caps ? cap : infinity);
    if (!std::exchange(listed_[j], true)) changed_[changed_count_++] = j;
  }
  return true;
}

bool Domain::propagate() {
  for (const int j : changed()) listed_[j] = false;
  changed_count_ = 0;
  // Two rows can push wide integers a unit at a time for ever, so the work is capped.
  const double end = workspace_.operations + 1000 + 30.0 * problem_.nonzeros;
  while (queue_size_ > 0 && !empty_ && workspace_.operations < end) {
    const int side = queue_[queue_front_];
    queue_front_ = queue_front_ + 1 == 2 * problem_.rows ? 0 : queue_front_ + 1;
    --queue_size_;
    queued_[side] = false;
    empty_ = !scan(side) || empty_;
  }
  forget_queue();
  return !empty_;
}

void Domain::forget_queue() {
  for (; queue_size_ > 0; --queue_size_)
    queued_[queue_[(queue_front_ + queue_size_ - 1) % (2 * problem_.rows)]] = false;
}

const std::byte* Domain::save() const {
  auto* state = workspace_.arena.take<std::byte>(state_bytes_);
  std::memcpy(state, bounds_, state_bytes_);
  workspace_.operations += 0.03 * state_bytes_;
  return state;
}

void Domain::restore(const std::byte* state) {
  std::memcpy(bounds_, state, state_bytes_);
  forget_queue();
  empty_ = false;
}

}  // namespace dejamip::native
