#include "techniques/techniques.hpp"

#include <array>

#include "techniques/branching/branching.hpp"
#include "techniques/cut_layers/cut_layers.hpp"
#include "techniques/cut_selection/cut_selection.hpp"
#include "techniques/cuts/cuts.hpp"
#include "techniques/decomposition/decomposition.hpp"
#include "techniques/diving/diving.hpp"
#include "techniques/heuristics/heuristics.hpp"
#include "techniques/lazy_rows/lazy_rows.hpp"
#include "techniques/linearization/linearization.hpp"
#include "techniques/lns/lns.hpp"
#include "techniques/memory/memory.hpp"
#include "techniques/settings/settings.hpp"

namespace dejamip {

std::span<const Technique> techniques() {
  static constexpr std::array all{settings_technique,   lazy_rows_technique,     lns_technique,
                                  memory_technique,     diving_technique,        heuristics_technique,
                                  branching_technique,  decomposition_technique, cuts_technique,
                                  cut_layers_technique, cut_selection_technique, linearization_technique};
  return all;
}

}  // namespace dejamip
