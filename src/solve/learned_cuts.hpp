#pragma once
#include "reformulate/cuts/derivation.hpp"
#include "solve/technique.hpp"

namespace dejamip {

/// Derives the cuts that the cutters advise on a plain minimisation. Where its LP can be solved, only those
/// that bind there are returned.
[[nodiscard]] std::vector<cuts::Cut> derive_learned_cuts(const Model& model, std::span<const Cutter> cutters,
                                                         const Deadline& deadline);

/// `model` has the same columns, and the cuts, none of them empty, become its last rows.
[[nodiscard]] Model with_cuts(Model model, std::span<const cuts::Cut> cuts);

}  // namespace dejamip
