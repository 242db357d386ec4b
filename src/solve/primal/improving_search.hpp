#pragma once
#include "solve/primal/working_model.hpp"
#include "solve/search.hpp"

namespace dejamip {

/// Runs `search` on the task with large-neighbourhood search beside it: on threads of its own where its share
/// comes to a whole one, and else in turns, whenever the search reports its progress. They share the task's
/// incumbents. `expected` is as in Dive.
[[nodiscard]] Search search_and_improve(const Task& task, WorkingModel& working, const Improvement& advice,
                                        const std::vector<double>& expected, const Searcher& search);

}  // namespace dejamip
