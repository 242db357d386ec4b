#pragma once
#include "engines/engine.hpp"
#include "engines/scip/problem.hpp"

namespace dejamip::scip {

/// By the model's columns and in its objective's units. Empty unless the search got past presolving.
[[nodiscard]] std::vector<Pseudocost> read_pseudocosts(SCIP* scip, const Problem& problem);

/// Records them as observations, which SCIP allows once the first node has begun. Returns how many it made.
std::int64_t write_pseudocosts(SCIP* scip, const Problem& problem, std::span<const Pseudocost> pseudocosts);

/// One minus the weight of the open nodes, where a node at depth d weighs 2^-d.
[[nodiscard]] double explored_share(SCIP* scip);

/// Empty where the plugins were not timed.
[[nodiscard]] std::map<Phase, double> seconds_by_phase(SCIP* scip);

}  // namespace dejamip::scip
