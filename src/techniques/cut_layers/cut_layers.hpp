#pragma once
#include "cutting/layers/policy.hpp"
#include "solve/technique.hpp"

namespace dejamip {

/// Runs a policy's rounds of split cuts before the search. Declines a model of another size.
int apply_cut_layers(const Part& part, const Model& model, Plan& plan);

inline constexpr Technique cut_layers_technique{"cut-layers", apply_cut_layers};

[[nodiscard]] Part cut_layers_part(const cuts::LayerPolicy& policy);

}  // namespace dejamip
