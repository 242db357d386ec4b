#pragma once
#include "policy/policy.hpp"

namespace dejamip {

/// A part of defaults.policy, which holds the selectors of an untrained solve and is built into the program.
/// Empty if it has none of that name.
[[nodiscard]] Part default_part(std::string_view name);

}  // namespace dejamip
