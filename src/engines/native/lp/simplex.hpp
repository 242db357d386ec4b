#pragma once
#include <array>
#include <cmath>
#include <functional>
#include <vector>

#include "engines/native/lp/problem.hpp"

namespace dejamip::native {

enum class LpStatus {
  optimal,
  pruned,  ///< proven_bound() reaches the cutoff; it is infinite if the LP is infeasible.
  pivot_limit,
  unbounded,  ///< From reoptimize() alone.
  failed,     ///< Numerical trouble that a fresh inverse did not cure.
};

/// As many basic columns as tight rows.
struct Basis {
  std::vector<int> columns, rows;
  std::vector<int> at_upper;  ///< Nonbasic columns at their upper bound, where no reduced cost says so.
};

/// A bounded dual simplex with steepest-edge pricing and a bound-flipping ratio test.
///
/// Only the kernel K = A[tight rows, basic columns] is inverted, explicitly, so slack rows cost no fill. Each
/// tight row has a *slot* and each basic column a *position*; slot t's vector holds d x_basic / d activity_t.
/// A pivot rewrites only the vectors that the pivot row touches, into fresh memory if a checkpoint still
/// refers to them. So a checkpoint copies pointers, and going back to it needs no pivot and no factorisation.
///
/// Nothing is pruned on the inverse's word: `pruned` and proven_bound() come from multiplying the duals into
/// the problem's own rows, which gives a valid bound for any duals (Neumaier and Shcherbina 2004).
///
/// It lives at the top of the workspace's arena: take nothing there that must outlast its next call.
class Simplex {
 public:
  static constexpr double primal_tolerance = 1e-7;

  struct Checkpoint {
    const std::byte* state;
    Arena::Mark before, after, outer_floor;
  };

  /// Call start(), load() or adopt() next.
  Simplex(const Problem& problem, Workspace& workspace);
  Simplex(const Simplex&) = delete;
  Simplex& operator=(const Simplex&) = delete;

  /// Finds a dual feasible basis. False if there is none (the LP is unbounded or infeasible), or `stop` said
  /// so.
  [[nodiscard]] bool start(const std::function<bool()>& stop);
  /// `basis` should be dual feasible. Columns that would make it singular are left out.
  void load(const Basis& basis);
  /// Takes over another LP's basis and inverse. The maps give each column's and row's index there, or -1 for
  /// a new row; they cover its basic columns and tight rows.
  void adopt(const Simplex& other, const int* other_column, const int* other_row);

  /// The new bounds lie within the old ones.
  void set_bounds(int column, double lower, double upper);
  [[nodiscard]] LpStatus solve(double cutoff, int pivot_limit, double tolerance = primal_tolerance);
  /// Frees a column that was fixed at zero to rise without bound. The problem may have just got its entries.
  void open_column(int column);
  /// Solves from any basis: by the dual simplex on shifted costs until it is feasible, then by the primal.
  [[nodiscard]] LpStatus reoptimize(int pivot_limit);
  /// The multipliers, by row, with which solve() last tried to prove the LP infeasible. Only a column whose
  /// product with them is positive could mend it.
  [[nodiscard]] std::vector<double> farkas_multipliers() const;
  /// Estimates how far the objective rises in the first pivot after a basic column is rounded down, and up.
  [[nodiscard]] std::array<double, 2> penalties(int column);
  /// Inverts the kernel anew and recomputes values and duals from it.
  void refactor();
  /// Removes the drift from the values, by one step of iterative refinement.
  void refresh_values();

  /// Checkpoints nest. restore() may be called many times; release() follows a restore() and ends the
  /// checkpoint.
  [[nodiscard]] Checkpoint save();
  void restore(const Checkpoint& checkpoint);
  void release(const Checkpoint& checkpoint);

  /// Proves a bound from the present duals, and returns it. It is -infinity if they need a bound that is
  /// missing.
  double certify();
  [[nodiscard]] double proven_bound() const { return proven_bound_; }
  /// The reduced costs of the last proof: each unit from the cheaper bound adds this much to the proven
  /// bound.
  [[nodiscard]] const double* proven_costs() const { return proof_; }

  /// An estimate, good enough to choose by.
  [[nodiscard]] double objective() const { return now_->objective; }
  [[nodiscard]] double value(int column) const {
    return position_[column] >= 0 ? value_[rows_ + position_[column]] : resting_value(column);
  }
  [[nodiscard]] double reduced_cost(int column) const {
    return position_[column] >= 0 ? 0 : reduced_cost_[column];
  }
  [[nodiscard]] double activity(int row) const { return value_[row]; }
  [[nodiscard]] double dual(int row) const {
    return slot_[row] >= 0 ? reduced_cost_[columns_ + slot_[row]] : 0;
  }
  /// Clamped to the bounds.
  [[nodiscard]] std::vector<double> point() const;
  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] Workspace& workspace() const { return workspace_; }
  [[nodiscard]] Box box() const { return {column_lower_, column_upper_}; }
  [[nodiscard]] int free_columns() const { return now_->free_columns; }
  [[nodiscard]] int kernel_size() const { return now_->slots; }
  [[nodiscard]] std::int64_t pivots() const { return pivots_; }
  /// The count seeds the perturbation, so a probe that is to leave no trace puts it back.
  void set_pivots(std::int64_t pivots) { pivots_ = pivots; }
  /// By position; a position that is not in use holds -1.
  [[nodiscard]] std::span<const int> basic_columns() const { return {basic_, basic_ + now_->width}; }
  [[nodiscard]] const int* positions() const { return position_; }
  [[nodiscard]] const int* slots() const { return slot_; }
  [[nodiscard]] Basis basis() const;
  /// The row multipliers whose combination is the tableau row of a basic column.
  [[nodiscard]] std::vector<Entry> multipliers(int column) const;
  [[nodiscard]] double edge_weight(int column) const { return weight_[rows_ + position_[column]]; }

 private:
  struct Scalars {
    double objective;
    int slots, width, age, free_columns;
    bool perturbed, unsettled;
  };
  /// The result of a ratio test. The first `flips` entries of flips_ change bound.
  struct Step {
    int entering = -1, flips = 0;
    double length = 0, gain = 0;
  };

  // simplex.cpp: one iteration.
  void compute_multipliers(int leaving);
  void compute_row(int leaving);
  [[nodiscard]] Step ratio_test(double sign, double infeasibility);
  [[nodiscard]] bool pivot(int leaving, double sign, const Step& step);
  void perturb();

  // primal.cpp: the primal iteration.
  [[nodiscard]] LpStatus improve(int& pivot_limit);
  [[nodiscard]] int most_attractive(std::span<const double> weights) const;
  [[nodiscard]] std::pair<int, double> primal_ratio_test(double way) const;
  void loosen_values();

  // inverse.cpp: the kernel's inverse.
  void compute_column(int entering);
  void compute_whole_column(int entering);
  double exchange(int leaving, int entering, double pivot, double primal_step);
  [[nodiscard]] int free_position();
  void widen(int width);
  void drop_slot(int slot);
  void clear_basis(int width);

  // values.cpp: primal and dual values, and proofs.
  void settle();
  void move_column(int column, double distance);
  void refresh_objective();
  void compute_duals();
  bool refresh_duals();
  [[nodiscard]] double prove(const double* cost, int extra_row, double extra_multiplier, double tolerance);
  [[nodiscard]] bool proves_cutoff(int leaving, double dual_step, double cutoff);
  [[nodiscard]] bool proves_infeasible(int leaving, double sign, double infeasibility);

  /// out += weight line. A dense line waits for flush().
  void accumulate(double* out, const Line& line, double weight) {
    if (line.dense != nullptr) return enqueue(line.dense, weight);
    for (const auto& [index, entry] : line.entries) out[index] += weight * entry;
    workspace_.operations += 3 + 0.6 * line.entries.size();
  }
  void enqueue(const double* vector, double weight) {
    queued_[queue_size_] = vector;
    queued_weight_[queue_size_++] = weight;
  }
  void flush(double* out, int length) {
    if (queue_size_ == 0) return;
    kernels_.combine(out, length, queued_, queued_weight_, queue_size_);
    workspace_.operations += 10 + queue_size_ * (1 + 0.06 * length);
    queue_size_ = 0;
  }
  /// out[rows] += A[:, basic] by_position.
  void add_basic_columns(double* out, const double* by_position);
  [[nodiscard]] double resting_value(int column) const {
    if (direction_[column] < 0) return column_upper_[column];
    return std::isinf(column_lower_[column]) ? 0 : column_lower_[column];
  }

  static constexpr double negligible = 1e-12;

  const Problem& problem_;
  Workspace& workspace_;
  const Kernels& kernels_;
  /// Padded counts. Nonbasic arrays run over [columns | slots] and basic ones over [rows | positions].
  const int columns_, rows_, capacity_;
  const double dual_tolerance_;

  // The state, which a checkpoint copies as one block that starts at now_.
  Scalars* now_;
  std::size_t state_bytes_;
  double *reduced_cost_, *direction_;  ///< Direction: +1 at the lower bound, -1 at the upper, else 0.
  double *value_, *lower_, *upper_;
  double* weight_;  ///< Steepest-edge weights; infinite for a tight row or an unused position.
  double *column_lower_, *column_upper_;
  double** inverse_;
  int* level_;  ///< How many checkpoints there were when each slot's vector was made.
  int *position_, *basic_, *slot_, *tight_;

  int level_now_ = 0;
  Arena::Mark floor_;  ///< Where this level's vectors begin.
  std::span<int> unbounded_columns_;
  double proven_bound_ = -infinity;
  std::int64_t pivots_ = 0;
  Entry farkas_row_{-1, 0};  ///< The slack row that joins duals_ in the last such proof, if any.

  // Scratch.
  double *row_, *column_, *product_, *proof_, *duals_, *gathered_;
  /// A row's entries of column_ and product_ side by side, so that one instruction updates both. Zero between
  /// uses.
  using Pair [[gnu::vector_size(2 * sizeof(double))]] = double;
  Pair* pairs_;
  Breakpoints breakpoints_;
  int *places_, *flips_;
  Entry* basic_entries_;
  const double** queued_;
  double** targets_;
  double *queued_weight_, *second_weight_;
  int queue_size_ = 0;
};

}  // namespace dejamip::native
