#include "engines/native/primal/weighted_point.hpp"

#include <cmath>

namespace dejamip::native {
namespace {

/// Of a row, in units of one raise.
constexpr double initial_weight = 4;
constexpr double tolerance = 1e-8;

}  // namespace

WeightedPoint::WeightedPoint(const Model& model, std::span<const double> start)
    : model_(model),
      columns_(model.rows.transposed(model.column_count())),
      x_(start.begin(), start.end()),
      lower_(model.lower),
      upper_(model.upper),
      flip_(x_.size()),
      flip_gain_(x_.size()),
      violated_(model.row_count()),
      improvable_(model.column_count()) {
  for (int j = 0; j < model.column_count(); ++j) {
    if (!std::isfinite(x_[j])) x_[j] = 0;
    if (model.is_integer(j)) {
      lower_[j] = std::ceil(lower_[j] - tolerance);
      upper_[j] = std::floor(upper_[j] + tolerance);
      x_[j] = std::rint(x_[j]);
    }
    x_[j] = std::max(lower_[j], std::min(x_[j], upper_[j]));
    if (model.is_integer(j) && upper_[j] - lower_[j] == 1) flip_[j] = x_[j] == lower_[j] ? 1 : -1;
    classify_column(j);
  }
  for (int i = 0; i < model.row_count(); ++i) {
    double sum = 0, reach = 0;
    for (const auto& [j, value] : model.rows[i]) {
      sum += std::abs(value);
      reach = std::max(reach, std::abs(value * flip_[j]));
    }
    unit_weight_.push_back(sum > 0 ? static_cast<double>(model.rows[i].size()) / sum : 1);
    rows_.push_back({0, model.row_lower[i], model.row_upper[i], initial_weight * unit_weight_[i], reach});
  }
  recompute();
}

void WeightedPoint::recompute() {
  for (int i = 0; i < rows_.size(); ++i) {
    rows_[i].activity = dot(model_.rows[i], x_);
    classify_row(i);
  }
  for (int j = 0; j < x_.size(); ++j)
    if (flip_[j] != 0) flip_gain_[j] = summed_gain(j, flip_[j]);
  objective_ = model_.objective(x_);
  operations += model_.rows.nonzeros() + x_.size();
}

void WeightedPoint::classify_row(int row) {
  violated_.set(row, rows_[row].violation(rows_[row].activity) > 10 * tolerance);
}

void WeightedPoint::classify_column(int column) {
  const double cost = model_.cost[column];
  improvable_.set(column,
                  cost != 0 && (cost > 0 ? x_[column] > lower_[column] : x_[column] < upper_[column]));
}

double WeightedPoint::shortfall(int row) const {
  const Row& state = rows_[row];
  return (state.activity < state.lower ? state.lower : state.upper) - state.activity;
}

double WeightedPoint::clipped_change(int column, double wanted) const {
  const double room = wanted > 0 ? upper_[column] - x_[column] : x_[column] - lower_[column];
  if (room <= 0) return 0;
  double length = std::abs(wanted);
  if (model_.is_integer(column) && room > 1) length = std::ceil(length - tolerance);
  if (model_.is_integer(column)) length = std::max(length, 1.0);
  return std::copysign(std::min({length, room, 1e9}), wanted);
}

double WeightedPoint::free_change(int column, double direction) {
  double length = direction > 0 ? upper_[column] - x_[column] : x_[column] - lower_[column];
  const double least = model_.is_integer(column) ? 1 - tolerance : tolerance;
  for (const auto& [i, value] : columns_[column]) {
    if (length < least) return 0;
    ++operations;
    const double rate = direction * value;
    length = std::min(length, ((rate > 0 ? rows_[i].upper : rows_[i].lower) - rows_[i].activity) / rate);
  }
  if (length < least) return 0;
  return direction * (model_.is_integer(column) ? std::floor(length + tolerance) : length);
}

double WeightedPoint::summed_gain(int column, double change) {
  double sum = 0;
  for (const auto& [i, value] : columns_[column]) {
    const Row& row = rows_[i];
    sum += row.weight * row.gain(row.activity, value * change);
  }
  operations += columns_[column].size();
  return sum;
}

void WeightedPoint::move(int column, double change) {
  x_[column] += change;
  objective_ += change * model_.cost[column];
  classify_column(column);
  const double gain_of_undoing = -flip_gain_[column];
  for (const auto& [i, value] : columns_[column]) {
    const Row before = rows_[i];
    const double after = rows_[i].activity += value * change;
    classify_row(i);
    if (before.beyond_reach(before.activity) && before.beyond_reach(after)) continue;
    for (const auto& [j, coefficient] : model_.rows[i]) {
      const double step = coefficient * flip_[j];
      flip_gain_[j] += before.weight * (before.gain(after, step) - before.gain(before.activity, step));
    }
    operations += model_.rows[i].size();
  }
  flip_[column] = -flip_[column];
  flip_gain_[column] = gain_of_undoing;
  operations += 2 * columns_[column].size();
}

void WeightedPoint::fade_weights(double share) {
  for (int i = 0; i < rows_.size(); ++i)
    rows_[i].weight = std::lerp(initial_weight * unit_weight_[i], rows_[i].weight, share);
  recompute();
}

void WeightedPoint::raise_weight(int row) {
  const double raise = unit_weight_[row];
  rows_[row].weight += raise;
  const Row state = rows_[row];
  for (const auto& [j, value] : model_.rows[row])
    flip_gain_[j] += raise * state.gain(state.activity, value * flip_[j]);
  operations += model_.rows[row].size();
}

}  // namespace dejamip::native
