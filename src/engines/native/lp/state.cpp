// The simplex's memory, its checkpoints and its first basis.
#include <cstring>

#include "engines/native/lp/simplex.hpp"

namespace dejamip::native {

Simplex::Simplex(const Problem& problem, Workspace& workspace)
    : problem_(problem),
      workspace_(workspace),
      kernels_(workspace.kernels),
      columns_(padded(problem.columns)),
      rows_(padded(problem.rows)),
      capacity_(padded(std::max(1, std::min(problem.columns, problem.rows)))),
      dual_tolerance_(0.1 * problem.cost_tolerance) {
  Arena& arena = workspace.arena;
  const std::size_t nonbasic = columns_ + capacity_, basic = rows_ + capacity_;

  static_assert(sizeof(Scalars) <= lane_block * sizeof(double));
  state_bytes_ = sizeof(double) * (lane_block + 2 * nonbasic + 4 * basic + 2 * columns_) +
                 sizeof(double*) * capacity_ + sizeof(int) * (3 * capacity_ + columns_ + rows_);
  auto* next = arena.filled(state_bytes_, std::byte{});
  const auto carve = [&]<class T>(T*& array, std::size_t count) {
    array = reinterpret_cast<T*>(next);
    next += count * sizeof(T);
  };
  now_ = new (next) Scalars{};
  next += lane_block * sizeof(double);
  for (double** array : {&reduced_cost_, &direction_}) carve(*array, nonbasic);
  for (double** array : {&value_, &lower_, &upper_, &weight_}) carve(*array, basic);
  for (double** array : {&column_lower_, &column_upper_}) carve(*array, columns_);
  carve(inverse_, capacity_);
  for (int** array : {&level_, &basic_, &tight_}) carve(*array, capacity_);
  carve(position_, columns_);
  carve(slot_, rows_);

  std::copy_n(problem.box.lower, columns_, column_lower_);
  std::copy_n(problem.box.upper, columns_, column_upper_);
  std::copy_n(problem.row_lower, problem.rows, lower_);
  std::copy_n(problem.row_upper, problem.rows, upper_);
  int* unbounded = arena.take<int>(problem.columns);
  std::size_t count = 0;
  for (int j = 0; j < problem.columns; ++j) {
    now_->free_columns += column_lower_[j] < column_upper_[j];
    if (column_lower_[j] == -infinity && column_upper_[j] == infinity) unbounded[count++] = j;
  }
  unbounded_columns_ = {unbounded, count};

  row_ = arena.filled(nonbasic, 0.0);
  column_ = arena.filled(basic, 0.0);
  product_ = arena.take<double>(basic);
  pairs_ = reinterpret_cast<Pair*>(arena.filled(2 * rows_, 0.0));
  proof_ = arena.filled(columns_, 0.0);
  for (double** array : {&duals_, &gathered_}) *array = arena.take<double>(capacity_);
  for (double** array : {&breakpoints_.index, &breakpoints_.pivot, &breakpoints_.ratio, &breakpoints_.relaxed,
                         &queued_weight_, &second_weight_})
    *array = arena.take<double>(nonbasic + lane_block);
  for (int** array : {&places_, &flips_}) *array = arena.take<int>(std::max(nonbasic, basic));
  basic_entries_ = arena.take<Entry>(capacity_ + 1);
  queued_ = arena.take<const double*>(nonbasic + lane_block);
  targets_ = arena.take<double*>(capacity_);
  floor_ = arena.mark();
  workspace.operations += 200 + 0.05 * state_bytes_;
}

Simplex::Checkpoint Simplex::save() {
  Arena& arena = workspace_.arena;
  const Arena::Mark before = arena.mark();
  auto* copy = arena.take<std::byte>(state_bytes_);
  std::memcpy(copy, now_, state_bytes_);
  workspace_.operations += 10 + 0.015 * state_bytes_;
  const Checkpoint checkpoint{copy, before, arena.mark(), floor_};
  floor_ = checkpoint.after;
  ++level_now_;
  return checkpoint;
}

void Simplex::restore(const Checkpoint& checkpoint) {
  std::memcpy(now_, checkpoint.state, state_bytes_);
  workspace_.operations += 10 + 0.015 * state_bytes_;
  workspace_.arena.rewind(checkpoint.after);
}

void Simplex::release(const Checkpoint& checkpoint) {
  workspace_.arena.rewind(checkpoint.before);
  floor_ = checkpoint.outer_floor;
  --level_now_;
}

/// Where the slack basis is not dual feasible, solves the LP whose bounds are 0 where the true one is finite
/// and
/// +-1 where it is not. Its optimum is minus the least dual infeasibility of any basis (Koberstein 2005).
bool Simplex::start(const std::function<bool()>& stop) {
  clear_basis(0);
  if (!refresh_duals()) {
    const auto set_all = [&](auto bound) {
      for (int j = 0; j < problem_.columns; ++j) {
        column_lower_[j] = bound(problem_.box.lower[j]);
        column_upper_[j] = bound(problem_.box.upper[j]);
      }
      for (int i = 0; i < problem_.rows; ++i) {
        lower_[i] = bound(problem_.row_lower[i]);
        upper_[i] = bound(problem_.row_upper[i]);
      }
      refactor();
    };
    set_all([](double bound) { return std::isinf(bound) ? std::copysign(1.0, bound) : 0.0; });
    while (solve(infinity, 100) == LpStatus::pivot_limit)
      if (stop() || pivots_ > 20 * (rows_ + columns_)) return false;
    set_all([](double bound) { return bound; });
    if (!refresh_duals()) return false;
  }
  refresh_values();
  return true;
}

}  // namespace dejamip::native
