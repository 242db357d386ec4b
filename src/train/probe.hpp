#pragma once
#include <span>

#include "train/lab.hpp"

namespace dejamip {

/// Looks for a quick first solve, since its time sets the caps of all later runs. The untrained solve and the
/// learners' openers run on one instance under caps that double, and ever fewer of them go on. Returns an
/// opener that finished well before the untrained solve, or else the untrained contender.
[[nodiscard]] Contender probe(Lab& lab, std::span<Learner* const> learners, double until);

}  // namespace dejamip
