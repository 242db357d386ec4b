#pragma once
#include "engines/native/options.hpp"

namespace dejamip::native {

/// The native engine, with its options given directly.
[[nodiscard]] Outcome solve(const Task& task, const Options& options);

}  // namespace dejamip::native
