// The dual simplex iteration. Rows are variables too: a tight row is a nonbasic one, a slack row a basic one.
#include "engines/native/lp/simplex.hpp"

namespace dejamip::native {
namespace {

constexpr double least_pivot = 1e-9;
constexpr double doubtful_pivot = 1e-6;
/// An infeasibility that no pivot can mend is accepted up to here, as the solution check accepts it.
constexpr double tolerated = 1e-6;
constexpr int stalls_before_perturbing = 12;

}  // namespace

void Simplex::set_bounds(int column, double lower, double upper) {
  const double before = resting_value(column);
  now_->free_columns -= lower == upper && column_lower_[column] < column_upper_[column];
  column_lower_[column] = lower;
  column_upper_[column] = upper;
  if (const int position = position_[column]; position >= 0) {
    lower_[rows_ + position] = lower;
    upper_[rows_ + position] = upper;
    return;
  }
  if (lower == upper) {
    direction_[column] = 0;
  } else if (direction_[column] == 0) {
    direction_[column] = std::isfinite(lower) ? 1 : std::isfinite(upper) ? -1 : 0;
  }
  if (const double distance = resting_value(column) - before; distance != 0) {
    now_->objective += reduced_cost_[column] * distance;
    move_column(column, distance);
  }
}

LpStatus Simplex::solve(double cutoff, int pivot_limit, double tolerance) {
  settle();
  int stalls = 0, cleanups = 0, failed_proofs = 0;
  while (true) {
    if (now_->objective >= cutoff && failed_proofs < 3) {
      if (now_->perturbed) refresh_duals();
      if (certify() >= cutoff) return LpStatus::pruned;
      ++failed_proofs;
    }
    const int leaving =
        kernels_.most_infeasible(value_, lower_, upper_, weight_, rows_ + now_->width, tolerance);
    if (leaving < 0) {
      if (!now_->perturbed || ++cleanups > 3) return LpStatus::optimal;
      refresh_duals();
      continue;
    }
    if (pivot_limit-- == 0) return LpStatus::pivot_limit;

    const double sign = value_[leaving] < lower_[leaving] ? 1 : -1;
    double& violated = sign > 0 ? lower_[leaving] : upper_[leaving];
    const double infeasibility = sign * (violated - value_[leaving]);
    compute_row(leaving);
    const Step step = ratio_test(sign, infeasibility);
    if (step.entering < 0 || std::abs(row_[step.entering]) < doubtful_pivot) {
      if (infeasibility < tolerated) {
        violated = value_[leaving];
        continue;
      }
      if (proves_infeasible(leaving, sign, infeasibility)) return LpStatus::pruned;
      if (now_->age > 0) {
        refactor();
        continue;
      }
      if (step.entering < 0) return LpStatus::failed;
    }
    // Half of all nodes end here, and never pay for their last pivot.
    if (now_->objective + step.gain >= cutoff && !now_->perturbed &&
        proves_cutoff(leaving, sign * step.length, cutoff))
      return LpStatus::pruned;

    if (!pivot(leaving, sign, step) || now_->age > 400 + 3 * now_->slots) refactor();
    stalls = step.length > dual_tolerance_ ? 0 : stalls + 1;
    if (stalls == stalls_before_perturbing) {
      perturb();
      stalls = 0;
    }
  }
}

std::array<double, 2> Simplex::penalties(int column) {
  const double fraction = value(column) - std::floor(value(column));
  compute_row(rows_ + position_[column]);
  const auto gain = [](const Step& step) { return step.entering < 0 ? infinity : step.gain; };
  return {gain(ratio_test(-1, fraction)), gain(ratio_test(1, 1 - fraction))};
}

/// Fills the slots' part of row_ with d leaving / d activity.
void Simplex::compute_multipliers(int leaving) {
  double* const multipliers = row_ + columns_;
  const int slots = now_->slots, width = now_->width;
  if (leaving >= rows_) {
    for (int t = 0; t < slots; ++t) multipliers[t] = inverse_[t][leaving - rows_];
    workspace_.operations += slots;
    return;
  }
  const Line& row = problem_.row[leaving];
  if (row.dense != nullptr) {
    for (int p = 0; p < width; ++p) gathered_[p] = basic_[p] < 0 ? 0 : row.dense[basic_[p]];
    kernels_.dots(multipliers, inverse_, slots, gathered_, width);
    workspace_.operations += width + slots * (2 + 0.08 * width);
    return;
  }
  int count = 0;
  for (const auto& [j, value] : row.entries) {
    basic_entries_[count] = {position_[j], value};
    count += position_[j] >= 0;
  }
  for (int t = 0; t < slots; ++t) {
    double sum = 0;
    for (int k = 0; k < count; ++k) sum += basic_entries_[k].value * inverse_[t][basic_entries_[k].index];
    multipliers[t] = sum;
  }
  workspace_.operations += row.entries.size() + slots * (1 + 0.6 * count);
}

/// Fills row_ with d leaving / d nonbasic.
void Simplex::compute_row(int leaving) {
  compute_multipliers(leaving);
  std::fill_n(row_, columns_, 0.0);
  if (leaving < rows_) accumulate(row_, problem_.row[leaving], 1);
  for (int t = 0, slots = now_->slots; t < slots; ++t)
    if (const double multiplier = row_[columns_ + t]; std::abs(multiplier) > negligible)
      accumulate(row_, problem_.row[tight_[t]], -multiplier);
  flush(row_, columns_);
}

/// The dual objective is concave and piecewise linear in the step, with first slope `infeasibility`. Passing
/// a breakpoint flips its variable and lowers the slope by pivot x range. Breakpoints within the dual
/// tolerance of each other form a group, and the group at which the slope ends gives its largest pivot.
Simplex::Step Simplex::ratio_test(double sign, double infeasibility) {
  const auto point_free_columns = [&](double scale) {
    for (const int j : unbounded_columns_)
      if (position_[j] < 0 && column_lower_[j] == -infinity && column_upper_[j] == infinity)
        direction_[j] = scale * (sign * row_[j] > 0 ? 1 : -1);
  };
  const int length = columns_ + padded(now_->slots);
  point_free_columns(1);
  kernels_.find_breakpoints(row_, direction_, reduced_cost_, length, sign, least_pivot, dual_tolerance_,
                            breakpoints_);
  point_free_columns(0);
  workspace_.operations += 40 + 0.4 * length;

  Step stable;  // The longest step so far whose pivot is near the largest.
  double slope = infeasibility, banked = 0, largest = 0;
  int flips = 0;
  while (breakpoints_.limit < infinity) {
    const int members = kernels_.take_group(breakpoints_, places_);
    if (members == 0) break;  // Only a NaN can do this.
    workspace_.operations += 25 + 0.15 * breakpoints_.count + 3 * members;
    int best = places_[0];
    double fall = 0, rise = 0;
    for (int k = 0; k < members; ++k) {
      const int place = places_[k], v = static_cast<int>(breakpoints_.index[place]);
      const double range = v < columns_ ? column_upper_[v] - column_lower_[v]
                                        : upper_[tight_[v - columns_]] - lower_[tight_[v - columns_]];
      fall += breakpoints_.pivot[place] * range;
      rise += breakpoints_.pivot[place] * range * breakpoints_.ratio[place];
      flips_[flips + k] = v;
      if (breakpoints_.pivot[place] > breakpoints_.pivot[best]) best = place;
    }
    const double pivot = breakpoints_.pivot[best], length = breakpoints_.ratio[best];
    const Step step{static_cast<int>(breakpoints_.index[best]), flips, length, banked + slope * length};
    if (fall >= slope - primal_tolerance) return pivot < 1e-3 * largest ? stable : step;
    largest = std::max(largest, pivot);
    if (pivot >= 0.1 * largest) stable = step;
    slope -= fall;
    banked += rise;
    flips += members;
  }
  return slope < tolerated ? stable : Step{};
}

/// False if the pivot as seen from its row and from its column differ, which shows a worn inverse.
bool Simplex::pivot(int leaving, double sign, const Step& step) {
  for (const int v : std::span(flips_, step.flips)) {
    if (v < columns_) move_column(v, direction_[v] * (column_upper_[v] - column_lower_[v]));
    direction_[v] = -direction_[v];
    now_->unsettled = true;
  }
  settle();

  const double pivot = row_[step.entering], dual_step = sign * step.length;
  enqueue(row_, -dual_step);
  flush(reduced_cost_, columns_ + padded(now_->slots));
  reduced_cost_[step.entering] = 0;
  now_->objective += step.gain;

  const bool fixed = lower_[leaving] == upper_[leaving];
  const double primal_step = ((sign > 0 ? lower_[leaving] : upper_[leaving]) - value_[leaving]) / pivot;
  const int leaving_column = leaving < rows_ ? -1 : basic_[leaving - rows_];
  compute_column(step.entering);
  const double column_pivot = exchange(leaving, step.entering, pivot, primal_step);
  const int left = leaving < rows_ ? columns_ + slot_[leaving] : leaving_column;
  reduced_cost_[left] = dual_step;
  direction_[left] = fixed || (leaving_column >= 0 && column_lower_[left] == column_upper_[left]) ? 0 : sign;

  ++now_->age;
  ++pivots_;
  return std::abs(column_pivot - pivot) <= 1e-8 * std::abs(pivot) || now_->age == 1;
}

/// Breaks ties by moving the reduced costs away from zero, until refresh_duals() restores the true ones.
void Simplex::perturb() {
  auto noise = static_cast<std::uint32_t>(pivots_);
  const int length = columns_ + now_->slots;
  for (int v = 0; v < length; ++v) {
    noise = noise * 1664525 + 1013904223;
    reduced_cost_[v] += direction_[v] * 5e-7 * problem_.cost_unit * (1 + 0x1p-32 * noise);
  }
  now_->perturbed = true;
  workspace_.operations += length;
}

}  // namespace dejamip::native
