#pragma once
#include <span>

#include "engines/restriction.hpp"
#include "hooks/primal.hpp"

namespace dejamip {

/// Follows starts and neighbourhoods before the main search, and offers what they yield to its incumbents.
/// All sub-MIPs draw on one allowance of work, so that runs repeat and advice cannot take over a solve.
class AdviceFollower {
 public:
  /// The task must outlive this.
  explicit AdviceFollower(const Task& task);

  /// Offers a point as it is, and with its continuous part solved anew. True if either is feasible.
  bool try_start(std::span<const double> start);
  /// Looks for a solution that keeps as many of an infeasible start's integers as it can. True if it finds
  /// one.
  bool mend_start(std::span<const double> start);
  /// Fixings that are not whole values of integer columns within their bounds are left out.
  void search(const Neighbourhood& neighbourhood);

  [[nodiscard]] bool exhausted() const { return work_left_ <= 0 || task_.limits.deadline.expired(); }

 private:
  [[nodiscard]] std::vector<Range> ranges_of(std::span<const Entry> fixings) const;
  void search_within(const Task& parent, std::span<const Range> ranges, std::int64_t nodes);
  Outcome run_sub_mip(Task& task, std::int64_t nodes);

  Task task_;
  double work_left_;
};

}  // namespace dejamip
