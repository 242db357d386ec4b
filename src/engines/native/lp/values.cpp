// Primal and dual values from the inverse, and the proofs that check them on the problem's own rows.
#include "engines/native/lp/simplex.hpp"

namespace dejamip::native {

void Simplex::add_basic_columns(double* out, const double* by_position) {
  for (int p = 0, width = now_->width; p < width; ++p)
    if (std::abs(by_position[p]) > 1e-14 && basic_[p] >= 0)
      accumulate(out, problem_.column[basic_[p]], by_position[p]);
  workspace_.operations += now_->width;
  flush(out, rows_);
}

void Simplex::move_column(int column, double distance) {
  accumulate(value_, problem_.column[column], distance);
  flush(value_, rows_);
  now_->unsettled = true;
}

/// After nonbasic columns have moved, moves the basic ones until the tight rows are at their sides again.
void Simplex::settle() {
  if (!now_->unsettled) return;
  now_->unsettled = false;
  const int width = now_->width;
  for (int t = 0, slots = now_->slots; t < slots; ++t) {
    const int i = tight_[t];
    const double residual = (direction_[columns_ + t] < 0 ? upper_[i] : lower_[i]) - value_[i];
    if (std::abs(residual) > 1e-11) enqueue(inverse_[t], residual);
  }
  workspace_.operations += 20 + 1.5 * now_->slots;
  if (queue_size_ == 0) return;
  std::fill_n(gathered_, width, 0.0);
  flush(gathered_, width);
  add_basic_columns(value_, gathered_);
  enqueue(gathered_, 1);
  flush(value_ + rows_, width);
}

void Simplex::refresh_objective() {
  now_->objective = problem_.offset;
  for (int j = 0; j < problem_.columns; ++j) now_->objective += problem_.cost[j] * value(j);
}

void Simplex::refresh_values() {
  for (int pass = 0; pass < 2; ++pass) {
    std::fill_n(value_, rows_, 0.0);
    for (int j = 0; j < problem_.columns; ++j)
      if (const double x = value(j); x != 0) accumulate(value_, problem_.column[j], x);
    flush(value_, rows_);
    now_->unsettled = true;
    double largest = 0;
    for (int t = 0; t < now_->slots; ++t) {
      const int i = tight_[t];
      largest =
          std::max(largest, std::abs((direction_[columns_ + t] < 0 ? upper_[i] : lower_[i]) - value_[i]));
    }
    settle();
    workspace_.operations += 2 * problem_.columns;
    if (largest < 1e-6) break;  // A long move has an error of its own, which the second pass removes.
  }
  refresh_objective();
}

void Simplex::compute_duals() {
  const int slots = now_->slots, width = now_->width;
  for (int p = 0; p < width; ++p) gathered_[p] = basic_[p] < 0 ? 0 : problem_.cost[basic_[p]];
  kernels_.dots(reduced_cost_ + columns_, inverse_, slots, gathered_, width);
  std::copy_n(problem_.cost, columns_, reduced_cost_);
  for (int t = 0; t < slots; ++t)
    if (const double dual = reduced_cost_[columns_ + t]; dual != 0)
      accumulate(reduced_cost_, problem_.row[tight_[t]], -dual);
  flush(reduced_cost_, columns_);
  workspace_.operations += slots * (5 + 0.08 * width) + 3 * problem_.columns;
}

/// Recomputes the reduced costs from the true costs, and puts each nonbasic variable at the bound that its
/// sign asks for. Where that bound is missing it sets the reduced cost to zero instead, and returns false.
bool Simplex::refresh_duals() {
  compute_duals();
  const int slots = now_->slots;
  bool feasible = true;
  const auto orient = [&](int v, double lower, double upper) {
    double& cost = reduced_cost_[v];
    double way = std::abs(cost) > dual_tolerance_ ? std::copysign(1.0, cost) : direction_[v] < 0 ? -1 : 1;
    if (std::isinf(way > 0 ? lower : upper)) {
      feasible &= std::abs(cost) <= problem_.cost_tolerance;
      cost = 0;
      way = std::isinf(way > 0 ? upper : lower) ? 0 : -way;
    }
    direction_[v] = lower == upper ? 0 : way;
  };
  for (int t = 0; t < slots; ++t) orient(columns_ + t, lower_[tight_[t]], upper_[tight_[t]]);
  for (int j = 0; j < problem_.columns; ++j) {
    if (position_[j] >= 0) continue;
    const double before = resting_value(j);
    orient(j, column_lower_[j], column_upper_[j]);
    if (const double after = resting_value(j); after != before && std::isfinite(before))
      move_column(j, after - before);
  }
  now_->perturbed = false;
  now_->unsettled = true;
  settle();
  refresh_objective();
  return feasible;
}

/// For any multipliers y, cost.x = (cost - y'A) x + y'(Ax), and each term has a least value on the box and
/// the sides. Uses duals_ on the tight rows and one more row (or -1). The result allows for rounding.
double Simplex::prove(const double* cost, int extra_row, double extra_multiplier, double tolerance) {
  if (cost != nullptr) {
    std::copy_n(cost, columns_, proof_);
  } else {
    std::fill_n(proof_, columns_, 0.0);
  }
  double sum = 0, magnitude = 0;
  const auto add_row = [&](int i, double multiplier) {
    const double side = multiplier > 0 ? problem_.row_lower[i] : problem_.row_upper[i];
    if (std::abs(multiplier) <= 1e-5 * tolerance || std::isinf(side)) return;
    accumulate(proof_, problem_.row[i], -multiplier);
    sum += multiplier * side;
    magnitude += std::abs(multiplier) * (1 + std::abs(side));
  };
  for (int t = 0, slots = now_->slots; t < slots; ++t) add_row(tight_[t], duals_[t]);
  if (extra_row >= 0) add_row(extra_row, extra_multiplier);
  flush(proof_, columns_);
  const BoxMinimum least = kernels_.box_minimum(proof_, column_lower_, column_upper_, columns_, tolerance);
  workspace_.operations += 30 + 2 * now_->slots + 0.3 * columns_;
  const double bound = sum + least.value - 1e-14 * (magnitude + least.magnitude);
  return std::isfinite(bound) ? bound : -infinity;
}

double Simplex::certify() {
  std::copy_n(reduced_cost_ + columns_, now_->slots, duals_);
  return proven_bound_ = problem_.offset + prove(problem_.cost, -1, 0, problem_.cost_tolerance);
}

/// Whether the duals after a step along the row of `leaving` prove the cutoff.
bool Simplex::proves_cutoff(int leaving, double dual_step, double cutoff) {
  for (int t = 0; t < now_->slots; ++t)
    duals_[t] = reduced_cost_[columns_ + t] - dual_step * row_[columns_ + t];
  proven_bound_ = problem_.offset +
                  prove(problem_.cost, leaving < rows_ ? leaving : -1, dual_step, problem_.cost_tolerance);
  return proven_bound_ >= cutoff;
}

/// Whether the row of `leaving` is a Farkas proof: a positive bound on the zero objective.
bool Simplex::proves_infeasible(int leaving, double sign, double infeasibility) {
  for (int t = 0; t < now_->slots; ++t) duals_[t] = -sign * row_[columns_ + t];
  farkas_row_ = {leaving < rows_ ? leaving : -1, sign};
  // What is ignored could make up for the infeasibility only in a column beyond 1e8.
  if (prove(nullptr, farkas_row_.index, sign, std::min(1e-9, 1e-8 * infeasibility)) <= primal_tolerance)
    return false;
  proven_bound_ = infinity;
  return true;
}

std::vector<double> Simplex::farkas_multipliers() const {
  std::vector<double> multipliers(problem_.rows);
  for (int t = 0; t < now_->slots; ++t) multipliers[tight_[t]] = duals_[t];
  if (farkas_row_.index >= 0) multipliers[farkas_row_.index] = farkas_row_.value;
  return multipliers;
}

std::vector<double> Simplex::point() const {
  std::vector<double> x(problem_.columns);
  for (int j = 0; j < problem_.columns; ++j) x[j] = std::clamp(value(j), column_lower_[j], column_upper_[j]);
  return x;
}

}  // namespace dejamip::native
