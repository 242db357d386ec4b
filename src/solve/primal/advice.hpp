#pragma once
#include <span>

#include "engines/propagator.hpp"
#include "solve/primal/sub_mip.hpp"
#include "solve/primal/working_model.hpp"

namespace dejamip {

/// `task` on `model`, a working form of its own, with no settings and no hooks.
[[nodiscard]] Task plain_task(const Task& task, const Model& model);

/// Follows starts, neighbourhoods and dives before the main search, and offers what they yield to its
/// incumbents. All sub-MIPs draw on one allowance of work, so that advice cannot take over a solve.
class AdviceFollower {
 public:
  /// The task is on the whole of `working`. Both must outlive this.
  AdviceFollower(const Task& task, WorkingModel& working);

  /// Offers a point as it is, and with its continuous part solved anew. True if either is feasible.
  bool try_start(std::span<const double> start);
  /// Looks for a solution that keeps as many of an infeasible start's integers as it can. True if it finds
  /// one.
  bool mend_start(std::span<const double> start);
  /// Ranges that are not whole, or not of integer columns, are left out. True if nothing better is left in
  /// it.
  bool search(const Neighbourhood& neighbourhood, double work = infinity);
  /// Searches what the diver proposes, on the task's threads. Returns its last guess at a solution.
  std::vector<double> dive(const Diver& diver);

  [[nodiscard]] bool exhausted() const { return work_left_ <= 0 || task_.limits.deadline.expired(); }

 private:
  [[nodiscard]] SubMip sub_mip_of(const Neighbourhood& neighbourhood);
  bool search_within(const Task& parent, SubMip sub_mip);
  void search_in_turn(std::span<const Neighbourhood> neighbourhoods, const Diver& diver);

  Task task_;
  WorkingModel& working_;
  std::atomic<double> work_left_;
  std::optional<Propagator> propagator_;
  std::once_flag propagator_made_;
};

}  // namespace dejamip
