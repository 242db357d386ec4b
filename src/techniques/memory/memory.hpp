#pragma once
#include "solve/technique.hpp"

namespace dejamip {

/// Offers the solutions of the nearest past instances as starts, the values on which they agree as
/// neighbourhoods, and the family's mean pseudocosts. Declines a model whose columns it cannot match.
int apply_memory(const Part& part, const Model& model, Plan& plan);

inline constexpr Technique memory_technique{"memory", apply_memory};

}  // namespace dejamip
