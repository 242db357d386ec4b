#include "engine_options.hpp"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <ranges>

namespace dejamip::cli {

void add_engine(CLI::App& command, std::string& engine, std::vector<std::string>& assignments,
                const std::string& help) {
  std::vector<std::string> names{"auto"};
  for (const Engine* each : engines()) names.emplace_back(each->name);
  command.add_option("--engine", engine, help)
      ->check(CLI::IsMember(names))
      ->capture_default_str()
      ->type_name("NAME");
  add_list(command, "--set", assignments, "Set a knob of the engine given by --engine")
      ->type_name("KNOB=VALUE");
}

Settings parse_settings(std::span<const std::string> assignments, const std::string& engine_name) {
  if (assignments.empty()) return {};
  if (engine_name == "auto") throw InputError("--set needs --engine, since each engine has its own knobs");
  const Engine& engine = find_engine(engine_name);
  Settings settings;
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    const std::string name = assignment.substr(0, equals);
    const auto knob = std::ranges::find(engine.knobs, name, &Knob::name);
    if (knob == engine.knobs.end())
      throw InputError(fmt::format("--set: {} has no knob '{}'; it has {}", engine.name, name,
                                   fmt::join(engine.knobs | std::views::transform(&Knob::name), ", ")));
    const std::string value = equals == std::string::npos ? "" : assignment.substr(equals + 1);
    if (std::ranges::count(knob->values, value) == 0)
      throw InputError(fmt::format("--set: '{}' is no value of {}; write {}=VALUE with one of {}", value,
                                   name, name, fmt::join(knob->values, ", ")));
    settings[name] = value;
  }
  return settings;
}

}  // namespace dejamip::cli
