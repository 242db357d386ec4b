#pragma once
#include "techniques/heuristics/journal.hpp"
#include "techniques/heuristics/schedule.hpp"
#include "train/learner.hpp"

namespace dejamip::heuristics {

/// Those of the examples' notes that are this part's, each with the best value that any run has found.
[[nodiscard]] std::vector<Note> notes_of(Examples examples);

/// Gives each heuristic its rates, by what it gained for its time. A form that goes by node first learns
/// where each succeeds, and counts only the runs at nodes that it would choose.
/// The totals and weights of `earlier` count as evidence too.
[[nodiscard]] Schedule fit(std::span<const Note> notes, Goal goal, Form form, const Schedule& earlier = {});

}  // namespace dejamip::heuristics
