#include "techniques/techniques.hpp"

#include <array>

#include "techniques/heuristics/heuristics.hpp"
#include "techniques/memory/memory.hpp"
#include "techniques/settings/settings.hpp"

namespace dejamip {

std::span<const Technique> techniques() {
  static constexpr std::array all{settings_technique, memory_technique, heuristics_technique};
  return all;
}

}  // namespace dejamip
