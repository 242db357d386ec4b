#pragma once
#include "solve/primal/arms.hpp"
#include "solve/primal/bandit.hpp"
#include "solve/primal/working_model.hpp"

namespace dejamip {

/// Adaptive large-neighbourhood search on one thread. Its times are seconds, or counted work if the task is
/// deterministic.
class Improver {
 public:
  /// The task is on the whole of `working`. Both, and `advice`, must outlive this. `expected` is as in Dive.
  Improver(const Task& task, WorkingModel& working, const Improvement& advice, std::vector<double> expected);

  /// Searches one neighbourhood of the task's incumbent. False if it has none, or nothing is left to search.
  bool step();

  [[nodiscard]] double spent() const { return spent_; }
  [[nodiscard]] ArmRecords records() const { return bandit_.records(); }

 private:
  void catch_up();
  [[nodiscard]] bool is_usable(const Arm& arm) const;
  /// False if what the arm needs turned out not to be there.
  bool prepare(const Arm& arm);
  Searched search(const Arm& arm, double size, double work);
  void remember(std::vector<double> x);
  [[nodiscard]] bool should_go_sideways();
  Searched go_sideways(const Task& task, const SubMip& sub_mip);

  Task task_;
  WorkingModel& working_;
  const Improvement& advice_;
  std::shared_ptr<const Model> first_model_;  ///< The scene's.
  Scene scene_;
  Bandit bandit_;
  bool plain_, has_binaries_;
  double objective_ = infinity, spent_ = 0, spent_at_last_gain_ = 0;
  double next_lp_attempt_ = 0;
  std::int64_t most_native_rows_ = unlimited;
  int sideways_tries_ = 0, sideways_moves_ = 0;
};

}  // namespace dejamip
