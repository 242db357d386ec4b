#pragma once
#include "engines/engine.hpp"

namespace dejamip {

/// Whether the relaxation of a plain model seems to have a direction in which the objective falls for ever.
/// HiGHS's presolve takes for granted that there is none, and can turn an unbounded model into one with an
/// optimum. This is a suspicion, not a proof: it is for SCIP to decide.
[[nodiscard]] bool may_have_improving_ray(const Task& task);

}  // namespace dejamip
