#include "engines/native/tree/goal.hpp"

namespace dejamip::native {

Goal::Goal(const Task& task, const Options& options, const Stage& stage)
    : task(task),
      options(options),
      stage(stage),
      integers(stage.model.integer_count()),
      timetable(task),
      grid_(stage.model),
      locks_(stage.model.column_count()) {
  const Model& model = stage.model;
  for (int i = 0; i < model.row_count(); ++i) {
    for (const auto& [j, value] : model.rows[i]) {
      locks_[j][value > 0] += model.row_upper[i] < infinity;
      locks_[j][value < 0] += model.row_lower[i] > -infinity;
    }
  }
  if (!options.known_optimum.empty()) known_optimum_ = project(options.known_optimum);
}

std::vector<double> Goal::guide() const {
  const auto best = task.incumbents.best();
  return best ? project(best->x) : std::vector<double>{};
}

std::vector<double> Goal::project(std::span<const double> x) const {
  std::vector<double> projected;
  projected.reserve(stage.origin.size());
  for (const int j : stage.origin) projected.push_back(x[j]);
  return projected;
}

}  // namespace dejamip::native
