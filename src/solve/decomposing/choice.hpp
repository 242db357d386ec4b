#pragma once
#include "solve/decomposing/selector.hpp"
#include "solve/solve.hpp"

namespace dejamip {

/// The candidates that an untrained solve has the time to judge.
[[nodiscard]] std::vector<blocks::Candidate> quick_candidates(const Model& model, const Deadline& deadline);

/// Settles whether the plan decomposes the user's model, and how: by the user's word, else by the policy's,
/// else by the default selector. Afterwards `plan.hooks.blocks` is there if `plan.decomposing` is positive,
/// and that has no value only if the default selector said no.
void settle_decomposition(const Model& model, const SolveOptions& options, Plan& plan, Result& result);

}  // namespace dejamip
