#pragma once
#include "techniques/branching/form.hpp"
#include "techniques/branching/samples.hpp"
#include "train/workbench.hpp"

namespace dejamip::branching {

/// Imitation aims at the next two bounds, and the work of a solve depends on more. This moves a few weights
/// of the tilt by simultaneous perturbation (Spall 1992), on the times of pairs of real solves.
///
/// The solves are given their instance's best value as a cutoff, so that luck in finding it plays no part, or
/// a lower one where that would take too long. `network` holds the tensors of a scorer. Gives nothing if
/// there is no time for enough pairs.
[[nodiscard]] std::optional<Form> adjust(Form form, const Part& network, std::span<const Tree* const> trees,
                                         const Evidence& evidence, Workbench& workbench, double until);

}  // namespace dejamip::branching
