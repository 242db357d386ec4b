#include "engines/native/cuts/aggregation.hpp"

namespace dejamip::native::cuts {

void Aggregation::clear() {
  equation_.grow_to(point_.variables.size());
  left_.grow_to(point_.variables.size());
  equation_.clear();
  error_ = 0;
}

void Aggregation::add_row(int row, double multiplier) {
  equation_.add(point_.model->rows[row], multiplier);
  equation_.add(point_.columns + row, -multiplier);
  error_ += rounding_error * std::abs(multiplier) * point_.row(row).magnitude;
  point_.operations += point_.model->rows[row].size();
}

bool Aggregation::derive(double sign, const Methods& methods) {
  const int before = pool_.accepted();
  const std::size_t length = equation_.support().size();
  const auto offer = [&](std::optional<double> upper) {
    point_.operations += 2 * length;
    if (upper) pool_.offer(left_, knapsack_.expand(*upper, point_, left_));
  };
  point_.operations += 20 + 2 * length;
  if (knapsack_.load(equation_, sign, error_, point_)) {
    if (methods.plain_rounding) offer(round_undivided(knapsack_));
    if (methods.best_rounding) offer(round_with_best_divisor(knapsack_));
    if (methods.knapsack_cover) offer(cover_.separate(knapsack_, point_.operations));
  }
  if (methods.flow_cover) {
    point_.operations += 4 * length;
    if (const auto upper = flow_cover_.separate(equation_, sign, error_, point_, left_))
      pool_.offer(left_, *upper);
  }
  return pool_.accepted() > before;
}

bool Aggregation::derive_both_ways(const Methods& methods) {
  const bool found = derive(1, methods);
  return derive(-1, methods) || found;
}

}  // namespace dejamip::native::cuts
