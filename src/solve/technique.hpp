#pragma once
#include <string>
#include <string_view>

#include "engines/engine.hpp"
#include "policy/policy.hpp"

namespace dejamip {

/// How a model will be solved. Parts of a policy fill it in.
struct Plan {
  std::string engine = "auto";
  Settings settings;  ///< Of that engine.
  Hooks hooks;
};

/// The half of a learned part that solving links.
struct Technique {
  std::string_view name;
  /// Adds the part's advice on the user's model to the plan. Returns how many pieces of advice it gave:
  /// zero declines. Throws InputError for a part whose version or layout it cannot read.
  int (*apply)(const Part& part, const Model& model, Plan& plan);
};

}  // namespace dejamip
