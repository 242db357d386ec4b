#pragma once
#include <array>
#include <vector>

#include "engines/engine.hpp"
#include "hooks/heuristics.hpp"

namespace dejamip::native {

enum class Heuristic {
  first_dive,  ///< An upward dive from the root's LP before it has any cuts.
  local_search,
  upward_dive,
  pseudocost_dive,
  guided_dive,
  lock_dive,
  rins,
  rens
};
/// In the same order. Policies store these.
inline constexpr std::array<std::string_view, 8> heuristic_names{
    "first-dive",  "local-search", "upward-dive", "pseudocost-dive",
    "guided-dive", "lock-dive",    "rins",        "rens"};

/// The turns of the heuristics in one search, as the task's scheduler wants them; the usual ones without it.
class Timetable {
 public:
  explicit Timetable(const Task& task);

  [[nodiscard]] const HeuristicAdvice& advice(Heuristic heuristic) const {
    return advice_[static_cast<int>(heuristic)];
  }
  /// One cycle in the tree. It may be empty.
  [[nodiscard]] const std::vector<Heuristic>& turns() const { return turns_; }
  /// The share of the tree's work that these turns get, if the usual ones would get `usual`.
  [[nodiscard]] double share(double usual) const;

  /// Whether anything reads a node's description.
  [[nodiscard]] bool looks_at_nodes() const { return looks_at_nodes_; }
  [[nodiscard]] bool wants_extra_runs() const { return wants_extra_runs_; }
  /// Tells the scheduler of a run, if it cares.
  void note(Heuristic heuristic, HeuristicTrial trial) const;

 private:
  std::array<HeuristicAdvice, heuristic_names.size()> advice_;
  std::vector<Heuristic> turns_;
  HeuristicScheduler* listener_ = nullptr;
  bool looks_at_nodes_ = false, wants_extra_runs_ = false;
};

}  // namespace dejamip::native
