#pragma once
#include <mutex>

#include "solve/minimisation.hpp"
#include "solve/solve.hpp"

namespace dejamip {

/// The distance between an objective and its bound, relative to the objective. Zero within the absolute
/// tolerance; nothing where it is not finite.
[[nodiscard]] std::optional<double> relative_gap(double objective, double bound);

/// Keeps the trace of a solve and writes its log, from values of the minimisation. Thread-safe.
class Monitor {
 public:
  Monitor(const SolveOptions& options, UserObjective to_user) : options_(options), to_user_(to_user) {}

  void on_incumbent(double objective);
  void on_progress(const Progress& progress);
  /// Writes the last line, and gives up the trace.
  [[nodiscard]] std::vector<TracePoint> finish(const Progress& last);

 private:
  [[nodiscard]] std::optional<double> user_bound() const;
  void write_line_if_due();
  void write_line();

  const SolveOptions& options_;
  UserObjective to_user_;
  std::mutex mutex_;
  std::vector<TracePoint> trace_;
  double objective_ = infinity;
  Progress progress_;
  bool improved_ = false;  ///< Since the last line.
  std::optional<double> last_line_;
};

}  // namespace dejamip
