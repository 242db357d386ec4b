#pragma once
#include <optional>

#include "nn/forest.hpp"
#include "nn/network.hpp"
#include "policy/policy.hpp"

namespace dejamip::nn {

/// Puts the network in `part` as tensors named "network.*", in place of any earlier one.
void store(const Network& network, Part& part);

/// Nothing if `part` has no tensor named "network.*". Throws InputError if they do not make a network of a
/// permitted shape with finite weights.
[[nodiscard]] std::optional<Network> load(const Part& part);

/// As the tensors NAME.nodes and NAME.roots.
void store(const Forest& forest, const std::string& name, Part& part);

/// Nothing if the part has no forest of that name. Throws InputError for one that is damaged, or that looks
/// at more features than there are.
[[nodiscard]] std::optional<Forest> load_forest(const Part& part, const std::string& name,
                                                std::size_t features);

}  // namespace dejamip::nn
