#pragma once
#include "solve/primal/working_model.hpp"
#include "solve/search.hpp"

namespace dejamip {

/// Solves `task`, which is on the whole model, by running `search` on the working model. Whenever the best
/// solution there breaks a row that is out, it starts again with that row, the bound and the incumbent.
[[nodiscard]] Search search_lazily(const Task& task, WorkingModel& working, const Searcher& search);

}  // namespace dejamip
