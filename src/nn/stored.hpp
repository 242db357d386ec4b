#pragma once
#include <optional>

#include "nn/network.hpp"
#include "policy/policy.hpp"

namespace dejamip::nn {

/// Puts the network in `part` as tensors named "network.*", in place of any earlier one.
void store(const Network& network, Part& part);

/// Nothing if `part` has no tensor named "network.*". Throws InputError if they do not make a network of a
/// permitted shape with finite weights.
[[nodiscard]] std::optional<Network> load(const Part& part);

}  // namespace dejamip::nn
