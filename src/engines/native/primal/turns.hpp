#pragma once
#include "engines/native/tree/worker.hpp"

// When the heuristics run. Each function returns true if it found a better solution.
namespace dejamip::native {

/// Runs a heuristic at the root for about `operations`, or as the timetable has it.
bool run_at_root(Heuristic heuristic, Worker& worker, const Simplex& lp, double operations);

/// Runs the next heuristic in turn that suits the node, if they have had less than their share of the work,
/// which grows while they win.
bool run_due_heuristic(Worker& worker, const Simplex& lp, int depth, bool at_best_bound);

}  // namespace dejamip::native
