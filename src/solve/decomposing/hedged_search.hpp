#pragma once
#include "solve/search.hpp"

namespace dejamip {

/// Runs branch-and-price, and goes on with `ordinary` if that gives up. The less the `belief` that it will
/// win, the more `ordinary` gets of the time, so a wrong guess costs a bounded factor. With a belief of 1 it
/// gets none.
[[nodiscard]] Search search_decomposed(const Task& task, double belief, const Searcher& ordinary);

/// Runs `ordinary`, after the default selector has said no. If that takes long and the model has clean blocks
/// after all, branch-and-price gets a twentieth of the time, in ever longer trials.
[[nodiscard]] Search search_with_trials(const Task& task, const Searcher& ordinary);

}  // namespace dejamip
