#pragma once
#include <utility>

#include "engines/engine.hpp"

namespace dejamip {

[[nodiscard]] std::vector<Knob> highs_knobs();
[[nodiscard]] std::vector<Preset> highs_presets();

/// The HiGHS options, by name and value, that `settings` moves from their defaults.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> highs_options(const Settings& settings);

}  // namespace dejamip
