#pragma once
#include "solve/primal/working_model.hpp"
#include "solve/search.hpp"

namespace dejamip {

/// Solves `task`, which is on the whole model, by running `search` on the working model. Whenever the best
/// solution there breaks a row that is out, it starts again with that row, the bound and the incumbent.
/// The best `pool` solutions of each round are offered to the task.
[[nodiscard]] Search search_lazily(const Task& task, WorkingModel& working, const Searcher& search,
                                   int pool = 1);

}  // namespace dejamip
