#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "engines/engine.hpp"
#include "hooks/primal.hpp"
#include "policy/policy.hpp"
#include "reformulate/quadratic/formulation.hpp"

namespace dejamip {

namespace cuts {
class Rounds;
}

/// Gives the multipliers of some cuts to `rounds`, which derives them from the model's own rows.
struct Cutter {
  std::function<void(cuts::Rounds& rounds)> advise;
  std::shared_ptr<Meter> meter;
};

/// How a model will be solved. Parts of a policy fill it in.
struct Plan {
  std::string engine = "auto";
  Settings settings;  ///< Of that engine.
  Hooks hooks;
  PrimalHooks primal;
  /// The belief that branch-and-price on `hooks.blocks` beats the engine, which it then goes before. Zero
  /// says not to decompose; with no belief, the default selector is asked.
  std::optional<double> decomposing;
  std::vector<Cutter> cutters;
  /// Of a quadratic objective. With none, the default selector is asked.
  std::optional<quadratic::Formulation> formulation;
  double seconds_left = infinity;  ///< Of the time limit.
  /// That of the part that is being applied. Its hooks may keep it, to book what they do during the solve.
  std::shared_ptr<Meter> meter = std::make_shared<Meter>();
  bool recording = false;  ///< True in a solve of a learner's Collection.
  /// Each is called at the end, and what it returns joins the notes of the run.
  std::vector<std::function<Part()>> recorders;
  /// How the model differs from what the part that is being applied has seen, if the user should be warned.
  std::string drift;
};

/// The part that predicts outcomes. It gives no advice, so a solve passes over it.
inline constexpr std::string_view estimate_part = "estimate";

/// Users name a part's network as PART.network, and its tensors are those whose names begin with "network.".
inline constexpr std::string_view network_suffix = ".network";

/// PART, from PART or PART.VARIANT.
[[nodiscard]] constexpr std::string_view part_named(std::string_view name) {
  return name.substr(0, name.find('.'));
}

/// The half of a learned part that solving links.
struct Technique {
  std::string_view name;
  /// Adds the part's advice on the user's model to the plan. Returns how many pieces of advice it gave:
  /// zero declines. Throws InputError for a part whose version or layout it cannot read.
  /// The model outlives the plan, and the part may not.
  int (*apply)(const Part& part, const Model& model, Plan& plan);
};

}  // namespace dejamip
