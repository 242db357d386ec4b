#include "engines/decomposition/subproblem.hpp"

namespace dejamip::branch_price {
namespace {

bool excludes_zero(double lower, double upper) { return lower > 0 || upper < 0; }

bool holds(const Range& range, const Pattern& pattern) {
  const double value = pattern[range.column];
  if (pattern.is_ray) return value == 0 || std::isinf(value > 0 ? range.upper : range.lower);
  return value >= range.lower && value <= range.upper;
}

}  // namespace

bool Decision::admits(const Pattern& pattern) const {
  return pattern.group != group || (kind == Kind::bound ? holds(range, pattern) : pair.admits(pattern));
}

double Decision::coefficient(const Pattern& pattern) const {
  if (pattern.group != group || pattern.is_ray) return 0;  // The rays of merged blocks move no integer.
  if (kind == Kind::total) return pattern[range.column];
  return std::ranges::all_of(box, [&](const Range& side) { return holds(side, pattern); }) ? 1 : 0;
}

Subproblem::Subproblem(const Formulation& formulation)
    : formulation_(&formulation),
      required_(formulation.groups + 1),
      pairs_(formulation.groups + 1),
      copies_left_(formulation.copies),
      taken_activity_(formulation.shared_rows) {
  for (int g = 0; g <= formulation.groups; ++g) {
    const Model& block = formulation.block(g);
    lower_.insert(lower_.end(), block.lower.begin(), block.lower.end());
    upper_.insert(upper_.end(), block.upper.begin(), block.upper.end());
    for (int j = 0; j < block.column_count(); ++j) {
      required_[g] += block.is_integer(j) && excludes_zero(block.lower[j], block.upper[j]);
      empty_ |= block.lower[j] > block.upper[j];
    }
  }
}

void Subproblem::narrow(int variable, double lower, double upper) {
  double &least = lower_[variable], &most = upper_[variable];
  if (lower <= least && upper >= most) return;
  required_[formulation_->group_of[variable]] -= excludes_zero(least, most);
  least = std::max(least, lower);
  most = std::min(most, upper);
  required_[formulation_->group_of[variable]] += excludes_zero(least, most);
  empty_ |= least > most;
  narrowed_ = true;
}

void Subproblem::impose(const Decision& decision) {
  if (decision.is_row()) return rows_.push_back(decision);
  if (decision.kind == Decision::Kind::pair) return pairs_[decision.group].push_back(decision.pair);
  narrow(formulation_->first_variable[decision.group] + decision.range.column, decision.range.lower,
         decision.range.upper);
}

void Subproblem::take(const SharedColumn& column, int count) {
  const auto earlier = std::ranges::find(taken_, column, &Share::column);
  (earlier == taken_.end() ? taken_.emplace_back(column, 0) : *earlier).weight += count;
  copies_left_[column->group] -= count;
  empty_ |= copies_left_[column->group] < 0;
  for (const auto& [i, value] : column->entries)
    if (i < formulation_->shared_rows) taken_activity_[i] += count * value;
}

int Subproblem::times_taken(const Column& column) const {
  const auto found =
      std::ranges::find_if(taken_, [&](const Share& share) { return share.column.get() == &column; });
  return found == taken_.end() ? 0 : static_cast<int>(found->weight);
}

/// One copy can use all the slack that the row has when every copy is at its best bound.
void Subproblem::propagate_side(int row, double sign, double side) {
  const Formulation& f = *formulation_;
  double slack = side - sign * taken_activity_[row];
  if (std::isinf(slack)) return;
  for (const auto& [v, value] : f.by_row[row])
    if (const int copies = copies_left_[f.group_of[v]]; copies > 0)
      slack -= copies * sign * value * (sign * value > 0 ? lower_[v] : upper_[v]);
  if (!std::isfinite(slack)) return;
  // A dive may overfill a trimmable row. Any other shortfall is for the LP to judge.
  slack = std::max(slack, 0.0) + 1e-6 * std::max(1.0, std::abs(side));
  for (const auto& [v, value] : f.by_row[row]) {
    if (std::abs(value) * (upper_[v] - lower_[v]) <= slack || !f.integer[v] ||
        copies_left_[f.group_of[v]] == 0)
      continue;
    const double reach = std::floor(slack / std::abs(value));
    if (reach > 1e9) continue;
    if (sign * value > 0) {
      narrow(v, -infinity, lower_[v] + reach);
    } else {
      narrow(v, upper_[v] - reach, infinity);
    }
  }
}

bool Subproblem::propagate() {
  const Formulation& f = *formulation_;
  narrowed_ = true;
  for (int pass = 0; pass < 3 && narrowed_ && !empty_; ++pass) {
    narrowed_ = false;
    for (int i = 0; i < f.shared_rows; ++i) {
      propagate_side(i, 1, f.trimmable[i] ? f.row_lower[i] : f.row_upper[i]);
      propagate_side(i, -1, -f.row_lower[i]);
    }
  }
  return !empty_;
}

bool Subproblem::admits(const Pattern& pattern) const {
  int missing = pattern.is_ray ? 0 : required_[pattern.group];
  for (const auto& [j, value] : pattern.values) {
    const int v = formulation_->first_variable[pattern.group] + j;
    if (!formulation_->integer[v]) continue;
    if (pattern.is_ray ? !std::isinf(value > 0 ? upper_[v] : lower_[v])
                       : value < lower_[v] || value > upper_[v])
      return false;
    missing -= excludes_zero(lower_[v], upper_[v]);
  }
  return missing <= 0 && copies_left_[pattern.group] > 0 &&
         std::ranges::all_of(pairs_[pattern.group], [&](const Pair& pair) { return pair.admits(pattern); });
}

Domain Subproblem::domain(int group) const {
  const int first = formulation_->first_variable[group],
            count = formulation_->first_variable[group + 1] - first;
  return {std::span(lower_).subspan(first, count), std::span(upper_).subspan(first, count), pairs_[group]};
}

std::pair<double, double> Subproblem::sides(int row) const {
  const Formulation& f = *formulation_;
  if (row < f.rows()) return {f.row_lower[row], f.row_upper[row]};
  return {rows_[row - f.rows()].range.lower, rows_[row - f.rows()].range.upper};
}

double Subproblem::worth(const Pattern& pattern, std::span<const double> duals) const {
  const Formulation& f = *formulation_;
  double sum = 0;
  for (const auto& [j, x] : pattern.values)
    sum += x * dot(f.by_variable[f.first_variable[pattern.group] + j], duals);
  for (std::size_t k = 0; k < rows_.size(); ++k) sum += duals[f.rows() + k] * rows_[k].coefficient(pattern);
  return sum;
}

double Subproblem::reduced_cost(const Pattern& pattern, std::span<const double> duals,
                                double cost_weight) const {
  return cost_weight * dot(pattern.values, formulation_->block(pattern.group).cost) - worth(pattern, duals) -
         (pattern.is_ray ? 0 : duals[formulation_->shared_rows + pattern.group]);
}

}  // namespace dejamip::branch_price
