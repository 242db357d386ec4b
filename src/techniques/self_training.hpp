#pragma once
#include "solve/solve.hpp"

namespace dejamip {

/// Solves one hard model that has no family: searches it for a while, makes smaller models by fixing parts of
/// the solutions found, fits `diving` and `lns` to those, and searches the whole with them for the rest of
/// the time. The policy's other parts are used throughout. Without a time limit, it learns as for one of ten
/// minutes.
[[nodiscard]] Result solve_self_trained(const Model& model, const SolveOptions& options,
                                        const Policy& policy);

}  // namespace dejamip
