#include "techniques/settings/settings.hpp"

#include <algorithm>

#include "solve/quadratic/selector.hpp"

namespace dejamip {
namespace {

constexpr int version = 1;
constexpr std::string_view knob_prefix = "knob.";

}  // namespace

Part Configuration::to_part() const {
  Part part{.name = std::string(settings_technique.name), .version = version, .fields = {{"engine", engine}}};
  for (const auto& [knob, value] : settings) part.fields[std::string(knob_prefix) + knob] = value;
  return part;
}

Configuration Configuration::from_part(const Part& part) {
  if (part.version != version || !part.fields.contains("engine"))
    throw InputError("this release cannot read the policy's settings part; upgrade dejamip or train again");
  Configuration configuration{.engine = part.fields.at("engine")};
  for (const auto& [field, value] : part.fields)
    if (field.starts_with(knob_prefix)) configuration.settings[field.substr(knob_prefix.size())] = value;
  return configuration;
}

std::string Configuration::describe() const {
  std::string words = engine;
  for (const auto& [knob, value] : settings) words.append(" ").append(knob).append("=").append(value);
  return words;
}

int apply_settings(const Part& part, const Model& model, Plan& plan) {
  Configuration configuration = Configuration::from_part(part);
  const auto engine = std::ranges::find(engines(), configuration.engine, &Engine::name);
  if (engine == engines().end() || !can_take(**engine, model)) return 0;
  plan.engine = std::move(configuration.engine);
  plan.settings = std::move(configuration.settings);
  return 1;
}

}  // namespace dejamip
