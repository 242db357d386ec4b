#pragma once
#include "solve/solve.hpp"

namespace dejamip {

/// A plan, with the meter of each part in `Result::parts`, and of each start and neighbourhood.
struct SourcedPlan {
  Plan plan;
  std::vector<std::shared_ptr<Meter>> meters, start_meters, neighbourhood_meters;
};

/// Applies the policy's parts to the user's model, then the options that overrule them.
/// Adds each part that was asked to `result.parts`, and what went wrong to `result.warnings`.
[[nodiscard]] SourcedPlan make_plan(const Model& model, const SolveOptions& options, const Policy& policy,
                                    std::span<const Technique> techniques, Result& result);

}  // namespace dejamip
