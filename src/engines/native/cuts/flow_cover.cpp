#include "engines/native/cuts/flow_cover.hpp"

#include <numeric>

namespace dejamip::native::cuts {
namespace {

constexpr int most_covers = 4;

}  // namespace

bool FlowCover::load(const SparseSum& equation, double sign, double error, const Point& point) {
  arcs_.clear();
  unswitched_.clear();
  demand_ = error;
  double magnitude = 0;
  bool fractional = false;
  for (const int index : equation.support()) {
    const double coefficient = sign * equation[index];
    if (coefficient == 0) continue;
    const Variable& variable = point[index];
    Arc arc{.variable = index, .control = -1, .scale = std::abs(coefficient), .origin = variable.lower};
    if (variable.binary()) {
      arc.control = index;
      arc.capacity = arc.scale;
    } else if (const VariableBound* link = variable.upper_link; link && point[link->control].binary()) {
      const auto [closed, open] = std::minmax({link->constant, link->constant + link->slope});
      arc.negated = link->slope < 0;
      arc.capacity = arc.scale * (std::min(open, variable.upper) - variable.lower);
      if (closed <= variable.lower && arc.capacity > 0) arc.control = link->control;
    }
    if (arc.control < 0) {
      arc.origin = variable.nearest_bound();
      if (std::isinf(arc.origin)) return false;
      if (variable.nearer_upper()) arc.scale = -arc.scale;
    }
    demand_ -= coefficient * arc.origin;
    magnitude += std::abs(coefficient * arc.origin);
    if (variable.lower == variable.upper) continue;
    arc.inflow = coefficient * arc.scale > 0;
    arc.flow = arc.scale * (variable.value - arc.origin);
    if (arc.control >= 0) {
      arc.open = arc.negated ? 1 - point[arc.control].value : point[arc.control].value;
      fractional = fractional || is_fractional(arc.open);
      arcs_.push_back(arc);
    } else if (!arc.inflow) {
      unswitched_.push_back(arc);
    }
  }
  demand_ += rounding_error * magnitude;
  return fractional;
}

double FlowCover::lifted(double capacity) const {
  const auto step = std::min(std::ranges::lower_bound(steps_, capacity), steps_.end() - 1);
  return static_cast<double>(step - steps_.begin()) * excess_ + std::max(0.0, capacity - *step + excess_);
}

FlowCover::Share FlowCover::share(const Arc& arc) const {
  if (arc.inflow && arc.full) {
    const double kept = std::min(arc.capacity, excess_);
    return {1, kept - arc.capacity, -kept};
  }
  if (arc.inflow) {
    const double value = lifted(arc.capacity);
    if (arc.variable == arc.control) return {0, value};
    const double open = value - arc.capacity;
    return arc.flow + open * arc.open > tolerance ? Share{1, open} : Share{};
  }
  if (arc.full) {
    const double value = lifted(arc.capacity);
    return {0, -value, value};
  }
  return arc.capacity > excess_ && excess_ * arc.open <= arc.flow + tolerance ? Share{0, -excess_}
                                                                              : Share{-1};
}

double FlowCover::evaluate(double excess) {
  excess_ = excess;
  steps_.clear();
  for (const Arc& arc : arcs_)
    if (arc.capacity > excess && arc.inflow == arc.full && (arc.inflow || share(arc).flow == 0))
      steps_.push_back(arc.capacity);
  if (steps_.empty()) return 0;
  std::ranges::sort(steps_, std::greater());
  if (excess < 1e-7 * steps_.front()) return 0;
  std::partial_sum(steps_.begin(), steps_.end(), steps_.begin());
  double violation = excess;
  for (const Arc& arc : unswitched_) violation -= arc.flow;
  for (const Arc& arc : arcs_) {
    const auto [flow, open, constant] = share(arc);
    violation += flow * arc.flow + open * arc.open + constant;
  }
  return violation;
}

double FlowCover::write(SparseSum& left) const {
  left.clear();
  double upper = -excess_;
  const auto add = [&](const Arc& arc, const Share& part) {
    upper += part.flow * arc.scale * arc.origin - part.constant - (arc.negated ? part.open : 0);
    if (part.flow != 0) left.add(arc.variable, part.flow * arc.scale);
    if (part.open != 0) left.add(arc.control, arc.negated ? -part.open : part.open);
  };
  for (const Arc& arc : unswitched_) add(arc, {-1});
  for (const Arc& arc : arcs_) add(arc, share(arc));
  return upper;
}

std::optional<double> FlowCover::separate(const SparseSum& equation, double sign, double error,
                                          const Point& point, SparseSum& left) {
  if (!load(equation, sign, error, point)) return std::nullopt;
  // The covers tried put the first few arcs, by falling load, in the state that adds most to the row.
  const auto partial = std::ranges::partition(arcs_, [](const Arc& arc) { return arc.load() > 1 - 1e-9; });
  const auto idle = std::ranges::partition(partial, [](const Arc& arc) { return arc.load() > 1e-9; });
  std::ranges::sort(partial.begin(), idle.begin(), std::greater(), &Arc::load);
  const auto mark = [&](std::ptrdiff_t count) {
    double excess = -demand_;
    for (Arc& arc : arcs_) {
      arc.full = arc.inflow == (count-- > 0);
      if (arc.full) excess += arc.inflow ? arc.capacity : -arc.capacity;
    }
    return excess;
  };

  std::ptrdiff_t count = partial.begin() - arcs_.begin(), best_count = -1;
  const std::ptrdiff_t last = idle.begin() - arcs_.begin();
  for (double excess = mark(count); excess <= tolerance && count < last;) excess += arcs_[count++].capacity;
  double best = 100 * tolerance;
  for (int tried = 0; tried < most_covers && count <= last; ++tried, ++count) {
    const double excess = mark(count);
    if (excess < 100 * tolerance) continue;
    if (const double violation = evaluate(excess) / excess; violation > best) {
      best = violation;
      best_count = count;
    }
  }
  if (best_count < 0) return std::nullopt;
  evaluate(mark(best_count));
  return write(left);
}

}  // namespace dejamip::native::cuts
