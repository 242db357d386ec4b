#pragma once
#include "solve/technique.hpp"
#include "techniques/branching/form.hpp"

namespace dejamip {

/// Declines a model with no integer columns, and a part without its network.
int apply_branching(const Part& part, const Model& model, Plan& plan);

inline constexpr Technique branching_technique{branching::part_name, apply_branching};

}  // namespace dejamip
