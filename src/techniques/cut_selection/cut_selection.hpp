#pragma once
#include "hooks/cut_selection.hpp"
#include "solve/technique.hpp"

namespace dejamip {

/// Tells the native engine and SCIP which of their own cuts to keep. In a recording solve, it notes each
/// cut's traits and fate.
int apply_cut_selection(const Part& part, const Model& model, Plan& plan);

inline constexpr Technique cut_selection_technique{"cut-selection", apply_cut_selection};

[[nodiscard]] Part cut_selection_part(const CutSelection& selection);

/// The tensor of a note: for each cut, its traits, and then 1 if it was binding at the end of the root.
inline constexpr const char* fates_tensor = "fates";

}  // namespace dejamip
