#pragma once
#include "solve/technique.hpp"
#include "techniques/heuristics/schedule.hpp"

namespace dejamip {

/// Tells the engines that the part knows which of their heuristics to run, how often, and at which nodes.
/// In a recording solve it also notes how they do. Declines a model with no integer column.
int apply_heuristics(const Part& part, const Model& model, Plan& plan);

inline constexpr Technique heuristics_technique{heuristics::part_name, apply_heuristics};

}  // namespace dejamip
