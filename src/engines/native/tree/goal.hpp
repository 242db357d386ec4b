#pragma once
#include "engines/native/primal/timetable.hpp"
#include "engines/native/stage.hpp"
#include "engines/objective_grid.hpp"

namespace dejamip::native {

/// What all the threads of one search share: the root's model, and what counts as a better solution.
class Goal {
 public:
  /// `stage` is arranged.
  Goal(const Task& task, const Options& options, const Stage& stage);

  const Task& task;
  const Options& options;
  const Stage& stage;
  const int integers;
  const Timetable timetable;

  /// As in ObjectiveGrid.
  [[nodiscard]] double cutoff(double best) const { return grid_.cutoff(task, best); }
  [[nodiscard]] double round_up(double bound) const { return grid_.round_up(bound); }
  /// How many rows moving a column down (0) or up (1) can violate.
  [[nodiscard]] int locks(int column, bool up) const { return locks_[column][up]; }
  /// The incumbent's values as far as they carry over to the root's columns; empty if there is none.
  [[nodiscard]] std::vector<double> guide() const;
  /// The known optimum of a debugging run, in the same way.
  [[nodiscard]] const std::vector<double>& known_optimum() const { return known_optimum_; }

 private:
  [[nodiscard]] std::vector<double> project(std::span<const double> x) const;

  ObjectiveGrid grid_;
  std::vector<std::array<int, 2>> locks_;
  std::vector<double> known_optimum_;
};

}  // namespace dejamip::native
