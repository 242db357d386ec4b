#pragma once
#include "engines/native/tree/worker.hpp"

namespace dejamip::native {

enum class Heuristic { local_search, upward_dive, rins, pseudocost_dive, guided_dive, rens, lock_dive };

/// Looks for solutions from the optimum of `lp` for about `operations`, if the options allow this heuristic
/// and it has what it needs. Leaves `lp` as it was. True if it found a better solution.
bool run_heuristic(Heuristic heuristic, Worker& worker, const Simplex& lp, double operations);

/// Runs the next heuristic in turn if they have had less than their share of the work, which grows while they
/// win.
bool run_due_heuristic(Worker& worker, const Simplex& lp, bool at_best_bound);

}  // namespace dejamip::native
