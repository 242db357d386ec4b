#pragma once
#include "engines/engine.hpp"

namespace dejamip {

/// A direction in which the objective of a plain minimisation's relaxation seems to fall for ever.
[[nodiscard]] std::optional<std::vector<double>> improving_ray(const Model& model, const Deadline& deadline);

/// Whether some cost rewards moving towards a bound that is missing. If none does, there is no such ray.
[[nodiscard]] bool tempts_to_infinity(const Model& model);

/// Whether the relaxation of a plain model seems to have a direction in which the objective falls for ever.
/// HiGHS's presolve takes for granted that there is none, and can turn an unbounded model into one with an
/// optimum. This is a suspicion, not a proof: it is for SCIP to decide.
[[nodiscard]] bool may_have_improving_ray(const Task& task);

}  // namespace dejamip
