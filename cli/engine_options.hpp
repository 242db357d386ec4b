#pragma once
#include <span>

#include "engines/engine.hpp"
#include "options.hpp"

namespace dejamip::cli {

/// Adds --engine and --set.
void add_engine(CLI::App& command, std::string& engine, std::vector<std::string>& assignments,
                const std::string& help);

/// Throws InputError for a knob or a value that the engine lacks.
[[nodiscard]] Settings parse_settings(std::span<const std::string> assignments,
                                      const std::string& engine_name);

}  // namespace dejamip::cli
