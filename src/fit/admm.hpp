#pragma once
#include "fit/device.hpp"
#include "nn/parent_lp.hpp"

namespace dejamip::nn {

/// Strong branching on all the candidates of a node at once (Nair et al. 2020). The children differ only in
/// one bound each, and ADMM meets the bounds only when it clips, so one factorisation serves them all.
/// Throws std::invalid_argument for a parent whose sizes disagree, or pass `largest_admm_side`.
[[nodiscard]] AdmmReply estimate_gains(const AdmmRequest& request, Device device);

}  // namespace dejamip::nn
