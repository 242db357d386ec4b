#include "techniques/techniques.hpp"

#include <array>

#include "techniques/settings/settings.hpp"

namespace dejamip {

std::span<const Technique> techniques() {
  static constexpr std::array all{settings_technique};
  return all;
}

}  // namespace dejamip
