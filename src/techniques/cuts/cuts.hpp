#pragma once
#include "features/layout.hpp"
#include "reformulate/cuts/derivation.hpp"
#include "solve/technique.hpp"

namespace dejamip {

/// Advises multipliers that were optimised across the family. Declines a model whose rows do not match the
/// family's.
int apply_cuts(const Part& part, const Model& model, Plan& plan);

inline constexpr Technique cuts_technique{"cuts", apply_cuts};

/// `layers` are by the rows and columns of `layout`.
[[nodiscard]] Part cuts_part(const Layout& layout, const cuts::Layers& layers);

}  // namespace dejamip
