#pragma once
#include <optional>
#include <string>
#include <vector>

#include "jobs/job.hpp"

namespace dejamip {

/// One way of solving, and its run on each instance.
struct Solver {
  enum class Role { ours, untrained, default_peer, tuned_peer };
  std::string name;
  Role role;
  std::string note;  ///< How it was set up.
  std::vector<Run> runs;
};

struct Benchmark {
  std::vector<std::string> instances;
  std::vector<Solver> solvers;  ///< Ours comes first.
  double time_limit = infinity;
  Conditions conditions;

  [[nodiscard]] bool solved(const Run& run) const { return run.finished() && run.seconds <= time_limit; }
  /// A run that did not finish counts as the limit.
  [[nodiscard]] double charged(const Run& run) const { return solved(run) ? run.seconds : time_limit; }
  /// That any solver found.
  [[nodiscard]] double best_objective(int instance) const;
  /// Against that.
  [[nodiscard]] double primal_integral(const Run& run, int instance) const;
};

struct Totals {
  int solved = 0;
  double seconds = 0, primal_integral = 0;  ///< Shifted geometric means.
  /// The mean over the unfinished runs, each at most 1, which also stands for no gap at all.
  std::optional<double> final_gap;
};
[[nodiscard]] Totals totals(const Benchmark& benchmark, const Solver& solver);

/// Ours against one baseline.
struct SpeedUp {
  std::string baseline;  ///< "default", "tuned" or "untrained".
  const Solver* solver;
  double factor;
  double worst_ratio;  ///< Of our time to the baseline's, on any one instance.
  std::string worst_instance;
};
/// The default baseline is the faster of the default peers, and the tuned one the fastest of all peers.
[[nodiscard]] std::vector<SpeedUp> speed_ups(const Benchmark& benchmark);

/// One sentence for each instance on which a solver's bound rules out another's solution.
[[nodiscard]] std::vector<std::string> disagreements(const Benchmark& benchmark);

/// The speed-ups, and whether the solvers agree, a line each.
[[nodiscard]] std::string verdict(const Benchmark& benchmark);
[[nodiscard]] std::string to_table(const Benchmark& benchmark);
[[nodiscard]] std::string to_json(const Benchmark& benchmark);

}  // namespace dejamip
