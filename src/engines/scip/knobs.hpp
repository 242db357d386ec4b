#pragma once
#include "engines/engine.hpp"
#include "engines/scip/api.hpp"

namespace dejamip::scip {

[[nodiscard]] std::vector<Knob> knobs();
[[nodiscard]] std::vector<Preset> presets();

/// Sets the parameters that `settings` moves from SCIP's defaults.
void apply(SCIP* scip, const Settings& settings);

}  // namespace dejamip::scip
