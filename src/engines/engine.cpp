#include "engines/engine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace dejamip {

std::span<const Engine* const> engines() {
  static const std::array all{&native_engine(), &scip_engine(), &highs_engine(), &decomposition_engine()};
  return all;
}

const Engine& find_engine(std::string_view name) {
  const auto found = std::ranges::find(engines(), name, &Engine::name);
  if (found == engines().end()) throw InputError(fmt::format("there is no engine called '{}'", name));
  return **found;
}

const std::string& choice(const Engine& engine, const Settings& settings, std::string_view knob) {
  const auto found = std::ranges::find(engine.knobs, knob, &Knob::name);
  if (found == engine.knobs.end())
    throw std::logic_error(fmt::format("{} has no knob {}", engine.name, knob));
  const auto given = settings.find(knob);
  if (given == settings.end()) return found->values.front();
  const auto value = std::ranges::find(found->values, given->second);
  return value == found->values.end() ? found->values.front() : *value;
}

}  // namespace dejamip
