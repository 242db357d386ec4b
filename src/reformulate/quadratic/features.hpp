#pragma once
#include <span>

#include "reformulate/feature.hpp"
#include "reformulate/quadratic/formulation.hpp"

namespace dejamip::quadratic {

/// After Bonami, Lodi and Zarpellon (2018), without those that need a presolve or a root.
[[nodiscard]] std::span<const Feature> objective_features();
[[nodiscard]] std::vector<float> describe(const Objective& objective);

}  // namespace dejamip::quadratic
