#pragma once
#include "solve/solve.hpp"

namespace dejamip {

/// A plan, with the source of each piece of advice as an index into `Result::parts`.
struct SourcedPlan {
  Plan plan;
  std::vector<std::size_t> start_sources, neighbourhood_sources;
};

/// Applies the policy's parts to the user's model, then the options that overrule them.
/// Adds each part that was asked to `result.parts`, and what went wrong to `result.warnings`.
[[nodiscard]] SourcedPlan make_plan(const Model& model, const SolveOptions& options, const Policy& policy,
                                    std::span<const Technique> techniques, Result& result);

}  // namespace dejamip
