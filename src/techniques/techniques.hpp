#pragma once
#include <span>

#include "solve/technique.hpp"

namespace dejamip {

/// Every technique that a policy's parts may name.
[[nodiscard]] std::span<const Technique> techniques();

}  // namespace dejamip
