#pragma once
#include <optional>

#include "engines/engine.hpp"

namespace dejamip {

/// The objective that a search still has to beat: the incumbent's or the cutoff, or infinity.
[[nodiscard]] double to_beat(const Task& task);

/// The outcome of a task that needs no search: one with no columns, with bounds or sides that admit no value,
/// or with no time left. SCIP and HiGHS mishandle several of these.
[[nodiscard]] std::optional<Outcome> settle_at_sight(const Task& task);

/// Holds an engine's claim against the checked solutions. A search is `finished` exactly if its bound closes
/// the gap to one of those or to the cutoff, whatever the engine's own best point was worth.
/// A claim that does not hold, or a bound that a checked solution refutes, becomes `gave_up`.
[[nodiscard]] Outcome judge(const Task& task, Outcome claim);

}  // namespace dejamip
