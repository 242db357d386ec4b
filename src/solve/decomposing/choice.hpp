#pragma once
#include "solve/decomposing/selector.hpp"
#include "solve/solve.hpp"

namespace dejamip {

/// The candidates that an untrained solve has the time to judge.
[[nodiscard]] std::vector<blocks::Candidate> quick_candidates(const Model& model, const Deadline& deadline);

/// Settles whether the plan decomposes the user's model, and how: by the user's word, else by the policy's,
/// else by the default selector. Afterwards `plan.decomposing` has a value, and `plan.hooks.blocks` is there
/// if it is positive.
void settle_decomposition(const Model& model, const SolveOptions& options, Plan& plan, Result& result);

}  // namespace dejamip
