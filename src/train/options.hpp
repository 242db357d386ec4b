#pragma once
#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "jobs/job.hpp"
#include "solve/technique.hpp"
#include "train/instances.hpp"

namespace dejamip {

enum class Goal { proof, primal };

struct TrainOptions {
  double budget = 600;  ///< The time on the executor's clock by which training is over.
  Goal goal = Goal::proof;
  double time_limit = infinity;  ///< Of one solve.
  Conditions conditions;
  std::vector<std::string>
      keep;  ///< Parts that go into the policy whether or not they win; see `part_named`.
  /// If not, no instance is held back, and a candidate that is ahead after the last instance wins.
  bool confirm = true;
  /// Time that is left over goes to timing the policy on the instances that it has not met.
  bool survey = false;
  /// The policy to go on from, if any. It is the one to beat, and each of its parts learns the new instances.
  std::optional<Policy> from;
  Deadline interrupt;  ///< Is stopped once the user asks for that.
  Log log = [](std::string_view) {};

  [[nodiscard]] bool keeps(std::string_view part) const {
    return std::ranges::count(keep, part, part_named) > 0;
  }
};

}  // namespace dejamip
