#pragma once
#include "reformulate/quadratic/formulation.hpp"
#include "solve/search.hpp"

namespace dejamip {

/// Searches a formulation of the task's quadratic objective: a linear one by `ordinary`, and the convex one
/// in SCIP. Each solution is checked and valued on the task's own model, and if that leaves the gap open,
/// SCIP goes on with the model as given. So it does where there is no such formulation.
[[nodiscard]] Search search_reformulated(const Task& task, quadratic::Formulation formulation,
                                         const Searcher& ordinary);

}  // namespace dejamip
