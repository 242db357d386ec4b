#pragma once
#include "engines/engine.hpp"

namespace dejamip {

/// A setting of SCIP that is no knob: its presolve may not substitute a continuous column whose square is in
/// the objective. If it did, it would multiply the squares out and replace each binary's square by the
/// binary, which undoes a convex formulation.
[[nodiscard]] inline Settings kept_squares() { return {{"squares", "kept"}}; }

}  // namespace dejamip
