#pragma once

namespace dejamip::native {

/// Every array that a kernel sweeps starts on a cache line and has a length that is a multiple of this.
inline constexpr int lane_block = 8;
[[nodiscard]] constexpr int padded(int length) { return (length + lane_block - 1) / lane_block * lane_block; }

/// The columns that can enter in a dual ratio test. Each array has room for one block more than is swept.
struct Breakpoints {
  double* index;    ///< Whole numbers; as doubles they share the lanes of the rest.
  double* pivot;    ///< Positive.
  double* ratio;    ///< The dual step at which the reduced cost changes sign.
  double* relaxed;  ///< The step at which it is wrong by the tolerance (Harris).
  int count;
  double limit;  ///< The least relaxed step among those not yet taken.
};

struct BoxMinimum {
  double value;
  double magnitude;  ///< The sum of the terms' sizes, which bounds the rounding error.
};

/// The inner loops of the simplex method, compiled for each instruction set.
struct Kernels {
  /// out += sum_k weights[k] vectors[k].
  void (*combine)(double* out, int length, const double* const* vectors, const double* weights, int count);
  /// Two combinations of the same vectors, which are read once.
  void (*combine_two)(double* first, double* second, int length, const double* const* vectors,
                      const double* first_weights, const double* second_weights, int count);
  /// Moves the two halves of each pair into `first` and `second`, and leaves zeros.
  void (*drain_pairs)(double* pairs, double* first, double* second, int length);
  /// out[k] = vectors[k] . x
  void (*dots)(double* out, const double* const* vectors, int count, const double* x, int length);
  /// The rank-one update of a pivot, fused with the product that steepest edge needs:
  /// product += sum_k weights[k] from[k], and to[k] = from[k] - weights[k] column. `to[k]` may be `from[k]`.
  void (*eliminate)(const double* const* from, double* const* to, const double* weights, int count,
                    const double* column, double* product, int length);
  /// The index with the largest (distance outside its bounds)^2 / weight, or -1 if none is outside by
  /// `tolerance`.
  int (*most_infeasible)(const double* value, const double* lower, const double* upper, const double* weight,
                         int length, double tolerance);
  /// value += step column, and the steepest-edge recurrence with r = column / pivot:
  /// weight += r (r leaving_weight - 2 product).
  void (*advance)(double* value, double* weight, const double* column, const double* product, int length,
                  double step, double pivot, double leaving_weight);
  /// Lists the entries with sign row[j] direction[j] > least_pivot.
  void (*find_breakpoints)(const double* row, const double* direction, const double* reduced_cost, int length,
                           double sign, double least_pivot, double tolerance, Breakpoints& out);
  /// Lists the places with ratio <= limit and returns their number. Moves the limit on to the next group.
  int (*take_group)(Breakpoints& breakpoints, int* places);
  /// The least of cost . x over the box. A cost within `tolerance` of zero ignores an infinite bound.
  BoxMinimum (*box_minimum)(const double* cost, const double* lower, const double* upper, int length,
                            double tolerance);
  /// Lists the j with |cost[j]| (upper[j] - lower[j]) > room, and returns their number.
  int (*exceeding)(const double* cost, const double* lower, const double* upper, int length, double room,
                   int* indices);
  const char* instruction_set;
};

/// For the best instruction set that Highway allows at this moment.
[[nodiscard]] Kernels select_kernels();

}  // namespace dejamip::native
