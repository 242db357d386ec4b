#pragma once
#include "engines/native/tree/worker.hpp"

namespace dejamip::native {

/// Searches the tree below the solved LP `root`, on the task's threads. `lead` brings what the root has
/// learned, and ends with the whole search's tally and operations, and the reason for stopping early if there
/// was one.
void search_tree(Worker& lead, const Simplex& root, double bound);

}  // namespace dejamip::native
