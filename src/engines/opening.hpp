#pragma once
#include "engines/engine.hpp"

namespace dejamip {

/// A knob of SCIP and of HiGHS that the core acts on: the work that the native engine gets before the peer
/// starts. Many models close at the peer's root once its dives have found the optimum.
inline constexpr std::string_view opening = "opening";

[[nodiscard]] inline Knob opening_knob() {
  return {std::string(opening), Phase::heuristics, {"0", "0.4", "0.1", "1.5"}};
}
[[nodiscard]] inline Preset opening_preset() { return {"after native", {{std::string(opening), "0.4"}}}; }

}  // namespace dejamip
