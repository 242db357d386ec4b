#include "engines/decomposition/options.hpp"

namespace dejamip::branch_price {

std::vector<Knob> knobs() {
  const std::vector<std::string> on{"on", "off"};
  return {
      {"merging", Phase::presolve, on},
      {"smoothing", Phase::tree, on},
      {"pricing", Phase::tree, {"auto", "native", "scip", "highs"}},
      {"fixing", Phase::tree, on},
      {"merged-branching", Phase::branching, {"auto", "general"}},
      {"trials", Phase::branching, {"8", "0", "3", "20"}},
      {"diving", Phase::heuristics, on},
      {"restricted-master", Phase::heuristics, on},
  };
}

Options read_options(const Settings& settings) {
  const auto value = [&](std::string_view knob) -> const std::string& {
    return choice(decomposition_engine(), settings, knob);
  };
  return {.merging = value("merging") == "on",
          .smoothing = value("smoothing") == "on",
          .diving = value("diving") == "on",
          .restricted_master = value("restricted-master") == "on",
          .fixing = value("fixing") == "on",
          .pricing = value("pricing") == "auto" ? nullptr : &find_engine(value("pricing")),
          .counts_only = value("merged-branching") == "general",
          .trials = std::stoi(value("trials"))};
}

}  // namespace dejamip::branch_price
