#pragma once
#include "engines/native/tree/worker.hpp"

namespace dejamip::native {

/// Looks for solutions from the optimum of `lp` for about `operations`, if the options allow this heuristic
/// and it has what it needs. Leaves `lp` as it was. True if it found a better solution.
bool run_heuristic(Heuristic heuristic, Worker& worker, const Simplex& lp, double operations);

}  // namespace dejamip::native
