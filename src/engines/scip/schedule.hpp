#pragma once
#include <vector>

#include "engines/engine.hpp"
#include "engines/scip/api.hpp"
#include "hooks/heuristics.hpp"

namespace dejamip::scip {

/// Runs SCIP's own heuristics as the task's scheduler advises, and tells it how they did.
///
/// A heuristic is held back through its timing mask. A frequency of -1 would not stop a call that waits
/// for the end of a plunge, and being a parameter, it would pass into every sub-SCIP.
class Schedule {
 public:
  static constexpr SCIP_EVENTTYPE events =
      SCIP_EVENTTYPE_NODEFOCUSED | SCIP_EVENTTYPE_FIRSTLPSOLVED | SCIP_EVENTTYPE_BESTSOLFOUND;

  /// Takes charge of the heuristics that `scip` has by now, and that its settings leave on.
  /// The task has a scheduler.
  Schedule(SCIP* scip, const Task& task);

  void on_event(SCIP_EVENT* event);
  /// Call it once the solve has returned.
  void finish();

 private:
  struct Entry {
    SCIP_HEUR* heuristic;
    HeuristicAdvice advice;
    SCIP_HEURTIMING timing = SCIP_HEURTIMING_NONE;  ///< Its own mask, while it is held back.
    /// SCIP's counts as of its last note, and what it has found since then.
    SCIP_Longint calls = 0;
    double seconds = 0, started_from = infinity, found = infinity;

    void allow(bool allowed);
  };

  void quicken(SCIP_HEUR* heuristic, int rate);
  void on_focus(SCIP_NODE* node);
  void on_lp();
  void on_incumbent(SCIP_SOL* solution);
  void note_runs();
  [[nodiscard]] double work() const;

  SCIP* scip_;
  HeuristicScheduler& scheduler_;
  const bool noting_;
  bool looks_at_nodes_;
  std::vector<Entry> entries_;
  HeuristicNode node_;  ///< The latest, which the heuristics that run now are judged by.
  double incumbent_, work_at_incumbent_ = 0;
};

}  // namespace dejamip::scip
