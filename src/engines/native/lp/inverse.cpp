// The kernel's inverse: its update in a pivot, and its making from a basis.
#include <utility>

#include "engines/native/lp/simplex.hpp"

namespace dejamip::native {

/// Fills the positions' part of column_ with d basic / d entering.
void Simplex::compute_column(int entering) {
  double* const by_position = column_ + rows_;
  if (entering >= columns_) {
    std::copy_n(inverse_[entering - columns_], now_->width, by_position);
    return;
  }
  std::fill_n(by_position, now_->width, 0.0);
  int count = 0;
  for (const auto& [i, value] : problem_.column[entering].entries) {
    queued_[count] = inverse_[std::max(slot_[i], 0)];
    queued_weight_[count] = -value;
    count += slot_[i] >= 0;
  }
  queue_size_ = count;
  workspace_.operations += problem_.column[entering].entries.size();
  flush(by_position, now_->width);
}

/// Fills the rows' part too.
void Simplex::compute_whole_column(int entering) {
  compute_column(entering);
  std::fill_n(column_, rows_, 0.0);
  if (entering < columns_) accumulate(column_, problem_.column[entering], 1);
  add_basic_columns(column_, column_ + rows_);
}

/// Swaps two variables' roles, given the multipliers in row_ and the column in column_, and moves the
/// entering one by `primal_step`. Updates the inverse, values and weights. Returns the pivot as the column
/// sees it.
double Simplex::exchange(int leaving, int entering, double pivot, double primal_step) {
  const bool row_leaves = leaving < rows_, column_enters = entering < columns_;
  const int position = !row_leaves ? leaving - rows_ : column_enters ? free_position() : -1;
  const int width = now_->width, entering_slot = entering - columns_;
  double *const by_position = column_ + rows_, *const product = product_ + rows_;
  const double* const multipliers = row_ + columns_;
  Arena& arena = workspace_.arena;

  // V_t -= multiplier_t column / pivot, where the column has a 1 for the entering column itself.
  double* const scaled = row_leaves ? arena.take<double>(width) : gathered_;
  std::fill_n(scaled, width, 0.0);
  enqueue(by_position, 1 / pivot);
  flush(scaled, width);
  if (row_leaves && column_enters) scaled[position] = 1 / pivot;

  double leaving_weight = row_leaves ? 1 : 0;
  int touched = 0;
  for (int t = 0, slots = now_->slots; t < slots; ++t) {
    if (std::abs(multipliers[t]) <= negligible) continue;
    leaving_weight += multipliers[t] * multipliers[t];
    queued_[touched] = inverse_[t];
    if (level_[t] != level_now_) {
      inverse_[t] = arena.take<double>(width);
      level_[t] = level_now_;
    }
    targets_[touched] = inverse_[t];
    queued_weight_[touched++] = multipliers[t];
  }
  std::fill_n(product, width, 0.0);
  kernels_.eliminate(queued_, targets_, queued_weight_, touched, scaled, product, width);
  if (!row_leaves)
    for (int k = 0; k < touched; ++k) targets_[k][position] = column_enters ? -queued_weight_[k] / pivot : 0;

  // Carry the column and the steepest-edge product on to the slack rows, in one pass over the basic columns.
  int dense = 0;
  std::size_t sparse_entries = 0;
  const auto spread = [&](const Line& line, double first, double second) {
    if (line.dense != nullptr) {
      queued_[dense] = line.dense;
      queued_weight_[dense] = first;
      second_weight_[dense++] = second;
      return;
    }
    Pair* const pairs = pairs_;
    const Pair weights{first, second};
    for (const auto& [i, value] : line.entries) pairs[i] += value * weights;
    sparse_entries += line.entries.size() + 4;
  };
  if (column_enters) spread(problem_.column[entering], 1, 0);
  for (int p = 0; p < width; ++p)
    if (std::abs(by_position[p]) + std::abs(product[p]) > negligible && basic_[p] >= 0)
      spread(problem_.column[basic_[p]], by_position[p], product[p]);
  kernels_.drain_pairs(reinterpret_cast<double*>(pairs_), column_, product_, rows_);
  if (dense > 0)
    kernels_.combine_two(column_, product_, rows_, queued_, queued_weight_, second_weight_, dense);
  kernels_.advance(value_, weight_, column_, product_, rows_ + width, primal_step, pivot, leaving_weight);
  // A wider inverse lies in a slower cache.
  workspace_.operations += 80 + touched * (2 + width * (0.1 + 2e-4 * width)) + dense * (1 + 0.09 * rows_) +
                           0.7 * sparse_entries + 0.4 * rows_ + 3 * width;

  const double entering_weight = std::max(1e-6, leaving_weight / (pivot * pivot));
  weight_[leaving] = infinity;
  if (!row_leaves) {
    position_[basic_[position]] = -1;
    basic_[position] = -1;
    value_[leaving] = lower_[leaving] = upper_[leaving] = 0;
  }
  if (column_enters) {
    value_[rows_ + position] = resting_value(entering) + primal_step;
    lower_[rows_ + position] = column_lower_[entering];
    upper_[rows_ + position] = column_upper_[entering];
    weight_[rows_ + position] = entering_weight;
    basic_[position] = entering;
    position_[entering] = position;
    direction_[entering] = 0;
  } else {
    weight_[tight_[entering_slot]] = entering_weight;
    drop_slot(entering_slot);
  }
  if (row_leaves) {
    const int slot = now_->slots++;
    inverse_[slot] = scaled;
    level_[slot] = level_now_;
    tight_[slot] = leaving;
    slot_[leaving] = slot;
  }
  return column_[leaving];
}

int Simplex::free_position() {
  const int position =
      now_->slots == now_->width ? now_->width : std::find(basic_, basic_ + now_->width, -1) - basic_;
  if (position == now_->width) widen(std::min(capacity_, padded(position + 1 + position / 8)));
  return position;
}

void Simplex::widen(int width) {
  const int old = std::exchange(now_->width, width);
  for (int t = 0; t < now_->slots; ++t) {
    auto* wider = workspace_.arena.take<double>(width);
    std::fill(std::copy_n(inverse_[t], old, wider), wider + width, 0.0);
    inverse_[t] = wider;
    level_[t] = level_now_;
  }
  std::fill(column_ + rows_ + old, column_ + rows_ + width, 0.0);
  workspace_.operations += now_->slots * (10 + 0.3 * width);
}

/// Moves the last slot into the gap.
void Simplex::drop_slot(int slot) {
  const int last = --now_->slots, row = tight_[slot];
  inverse_[slot] = inverse_[last];
  level_[slot] = level_[last];
  tight_[slot] = tight_[last];
  reduced_cost_[columns_ + slot] = reduced_cost_[columns_ + last];
  direction_[columns_ + slot] = direction_[columns_ + last];
  reduced_cost_[columns_ + last] = direction_[columns_ + last] = 0;
  slot_[tight_[slot]] = slot;
  slot_[row] = -1;
}

/// Makes every row slack and every column nonbasic, and frees this level's vectors.
void Simplex::clear_basis(int width) {
  workspace_.arena.rewind(floor_);
  now_->slots = now_->age = 0;
  now_->width = width;
  std::fill_n(position_, columns_, -1);
  std::fill_n(slot_, rows_, -1);
  std::fill_n(basic_, capacity_, -1);
  std::fill_n(weight_, problem_.rows, 1.0);
  std::fill(weight_ + problem_.rows, weight_ + rows_ + capacity_, infinity);
  for (double* array :
       {value_ + rows_, lower_ + rows_, upper_ + rows_, reduced_cost_ + columns_, direction_ + columns_})
    std::fill_n(array, capacity_, 0.0);
}

/// Gauss-Jordan elimination with partial pivoting, as one exchange for each column, shortest first.
void Simplex::load(const Basis& basis) {
  clear_basis(0);
  std::vector<int> columns = basis.columns, open_rows = basis.rows;
  std::ranges::stable_sort(columns, {}, [&](int j) { return problem_.column[j].entries.size(); });
  for (const int j : basis.at_upper) direction_[j] = -1;
  for (const int j : columns) {
    if (now_->slots % 64 == 63 && workspace_.deadline != nullptr && workspace_.deadline->expired()) break;
    compute_whole_column(j);
    const auto best = std::ranges::max_element(open_rows, {}, [&](int i) { return std::abs(column_[i]); });
    workspace_.operations += open_rows.size();
    if (best == open_rows.end() || !(std::abs(column_[*best]) > 1e-9)) continue;
    compute_multipliers(*best);
    exchange(*best, j, column_[*best], 0);
    *best = open_rows.back();
    open_rows.pop_back();
  }
  std::fill_n(value_ + rows_, now_->width, 0.0);
  refresh_duals();
  refresh_values();
}

void Simplex::refactor() { load(basis()); }

void Simplex::adopt(const Simplex& other, const int* other_column, const int* other_row) {
  const int size = other.now_->slots;
  clear_basis(padded(size));
  now_->age = other.now_->age;
  now_->objective = other.now_->objective;
  now_->perturbed = other.now_->perturbed;
  int* const old_position = places_;
  for (int j = 0, p = 0; j < problem_.columns; ++j) {
    const int old = other_column[j];
    reduced_cost_[j] = other.reduced_cost_[old];
    direction_[j] = column_lower_[j] < column_upper_[j] ? other.direction_[old] : 0;
    if (other.position_[old] < 0) continue;
    old_position[p] = other.position_[old];
    weight_[rows_ + p] = other.edge_weight(old);
    value_[rows_ + p] = other.value(old);
    lower_[rows_ + p] = column_lower_[j];
    upper_[rows_ + p] = column_upper_[j];
    basic_[p] = j;
    position_[j] = p++;
  }
  for (int i = 0; i < problem_.rows; ++i) {
    if (other_row[i] < 0) continue;
    weight_[i] = other.weight_[other_row[i]];
    const int old = other.slot_[other_row[i]];
    if (old < 0) continue;
    const int t = slot_[i] = now_->slots++;
    tight_[t] = i;
    level_[t] = level_now_;
    reduced_cost_[columns_ + t] = other.reduced_cost_[other.columns_ + old];
    direction_[columns_ + t] = other.direction_[other.columns_ + old];
    inverse_[t] = workspace_.arena.take<double>(now_->width);
    for (int p = 0; p < size; ++p) inverse_[t][p] = other.inverse_[old][old_position[p]];
    std::fill(inverse_[t] + size, inverse_[t] + now_->width, 0.0);
  }
  for (int i = 0; i < problem_.rows; ++i) {
    if (other_row[i] >= 0) continue;
    compute_multipliers(i);
    for (const double multiplier : std::span(row_ + columns_, size)) weight_[i] += multiplier * multiplier;
  }
  workspace_.operations += 0.6 * size * size + 5.0 * (problem_.rows + problem_.columns);
  refresh_values();
}

Basis Simplex::basis() const {
  Basis basis{.rows = {tight_, tight_ + now_->slots}};
  std::ranges::copy_if(basic_columns(), std::back_inserter(basis.columns), [](int j) { return j >= 0; });
  for (int j = 0; j < problem_.columns; ++j)
    if (direction_[j] < 0 && reduced_cost_[j] >= -dual_tolerance_) basis.at_upper.push_back(j);
  return basis;
}

std::vector<Entry> Simplex::multipliers(int column) const {
  std::vector<Entry> result;
  for (int t = 0; t < now_->slots; ++t)
    if (const double value = inverse_[t][position_[column]]; std::abs(value) > 1e-10)
      result.push_back({tight_[t], value});
  return result;
}

}  // namespace dejamip::native
