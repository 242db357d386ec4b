#pragma once
#include <span>

#include "jobs/job.hpp"

namespace dejamip {

/// Its time, less any that it waited for a core. That can be told only of a run on one thread.
[[nodiscard]] double busy_seconds(const Run& run);

/// The time to a proof. For an unfinished run it is a guess, above the time spent, that grows with the gap
/// and with the share of the tree that is still open.
[[nodiscard]] double estimated_seconds(const Run& run);

/// From 0 to 1, which stands for no solution or one of the opposite sign.
[[nodiscard]] double primal_gap(double objective, double best);

/// The integral of the primal gap against the objective `best`, up to `horizon` seconds (Berthold 2013).
[[nodiscard]] double primal_integral(const Run& run, double best, double horizon);

/// The geometric mean of the values plus 0.1, less 0.1, so that the smallest do not rule it.
[[nodiscard]] double shifted_geometric_mean(std::span<const double> values);

/// True if `bound` rules out a solution with this objective, by more than the gap and rounding can explain.
[[nodiscard]] bool contradicts(double bound, double objective, double gap);

/// The logarithm of a speed-up from one score to another, limited so that no one instance decides alone.
[[nodiscard]] double gain(double before, double after);

/// Smaller gains are not worth the risk that they are noise.
inline constexpr double minimum_effect = 0.04;

/// The mean of paired gains, and its standard error. The spread is pooled with that of typical solves, so
/// that a few gains that happen to agree do not look certain.
struct Estimate {
  double mean = 0, error = infinity;
  int count = 0;

  Estimate() = default;
  explicit Estimate(std::span<const double> gains);
  /// True if the mean lies over the minimum effect by `errors` standard errors, on two instances or more.
  [[nodiscard]] bool exceeds_minimum(double errors) const {
    return count >= 2 && mean - errors * error > minimum_effect;
  }
};

}  // namespace dejamip
