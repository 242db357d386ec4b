#pragma once
#include <random>
#include <span>
#include <vector>

#include "hooks/primal.hpp"

namespace dejamip {

/// Shares time among the arms in proportion to their recent gains per second, and sizes each arm's
/// neighbourhoods so that about two in three of its searches finish.
class Bandit {
 public:
  /// `unit` is the time of a typical step. Arms go by their place in `arms()`.
  Bandit(const ArmRecords& past, double unit);

  /// `usable` is not empty.
  [[nodiscard]] int choose(std::span<const int> usable, std::mt19937_64& random) const;
  [[nodiscard]] double size(int arm) const { return standings_[arm].total.size; }
  /// Multiplies an arm's claim on the time.
  void favour(int arm, double factor) { standings_[arm].hope *= factor; }
  /// `rise` is how much the step improved the objective.
  void observe(int arm, double seconds, double rise, bool exhausted);

  /// Of the arms that ran.
  [[nodiscard]] ArmRecords records() const;

 private:
  struct Standing {
    ArmRecord total;
    double hope;  ///< Gains that it is credited with in advance.
    double recent_gains = 0, recent_seconds = 0;
    double step_seconds;
    int steps = 0;
  };

  std::vector<Standing> standings_;
  double unit_, seconds_ = 0, typical_rise_ = 0;
};

}  // namespace dejamip
