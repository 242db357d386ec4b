#pragma once
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "train/confirm.hpp"

namespace dejamip {

/// What became of one learner.
struct Fate {
  enum class Kind { kept, lost, not_tried };
  std::string part;
  Kind kind;
  std::string detail;
  std::optional<double> factor;  ///< Of a kept part: the speed-up over the policy without it, where both ran.
};

/// The two runs of the confirmation on one instance.
struct HeldBack {
  std::string name;
  Run finalist, baseline;
};

struct Training {
  Policy policy;  ///< Its parts only. It has none if nothing won.
  std::vector<Fate> fates;
  std::optional<Confirmation> confirmation;  ///< Nothing if there was no finalist.
  std::vector<HeldBack> held_back;
  /// For each instance, the policy's time if it ran there, fitted without that instance.
  std::vector<std::optional<double>> solve_seconds;
  int instances = 0, solves = 0;
  double seconds = 0;
};

/// Finds the parts that solve `instances` soonest, within the budget; see docs/training.md. The instances
/// gain the solutions found on the way. Throws InputError if there are too few of them, and
/// std::runtime_error if two solves disagree on an optimum.
[[nodiscard]] Training train(std::vector<Instance>& instances, std::span<Learner* const> learners,
                             Executor& executor, const TrainOptions& options);

}  // namespace dejamip
