#include "techniques/techniques.hpp"

#include <array>

#include "techniques/branching/branching.hpp"
#include "techniques/decomposition/decomposition.hpp"
#include "techniques/diving/diving.hpp"
#include "techniques/heuristics/heuristics.hpp"
#include "techniques/lazy_rows/lazy_rows.hpp"
#include "techniques/lns/lns.hpp"
#include "techniques/memory/memory.hpp"
#include "techniques/settings/settings.hpp"

namespace dejamip {

std::span<const Technique> techniques() {
  static constexpr std::array all{settings_technique,  lazy_rows_technique,    lns_technique,
                                  memory_technique,    diving_technique,       heuristics_technique,
                                  branching_technique, decomposition_technique};
  return all;
}

}  // namespace dejamip
