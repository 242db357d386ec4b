#include "engines/highs/knobs.hpp"

#include "engines/opening.hpp"

namespace dejamip {
namespace {

/// A knob whose values, but for the default, are those of one HiGHS option.
struct Option {
  Knob knob;
  const char* name;
};

const std::vector<Option>& options() {
  static const std::vector<Option> all{
      {{"presolve", Phase::presolve, {"on", "off"}}, "presolve"},
      {{"restarts", Phase::presolve, {"on", "off"}}, "mip_allow_restart"},
      {{"symmetry", Phase::presolve, {"on", "off"}}, "mip_detect_symmetry"},
      {{"tree_cuts", Phase::cuts, {"on", "off"}}, "mip_allow_cut_separation_at_nodes"},
      {{"cut_pool", Phase::cuts, {"10000", "1000", "100", "1"}}, "mip_pool_soft_limit"},
      {{"cut_age", Phase::cuts, {"10", "2", "30"}}, "mip_lp_age_limit"},
      {{"heuristic_effort", Phase::heuristics, {"0.05", "0", "0.01", "0.3"}}, "mip_heuristic_effort"},
      {{"rins", Phase::heuristics, {"on", "off"}}, "mip_heuristic_run_rins"},
      {{"rens", Phase::heuristics, {"on", "off"}}, "mip_heuristic_run_rens"},
      {{"reduced_cost_search", Phase::heuristics, {"on", "off"}}, "mip_heuristic_run_root_reduced_cost"},
      {{"feasibility_jump", Phase::heuristics, {"on", "off"}}, "mip_heuristic_run_feasibility_jump"},
      {{"shifting", Phase::heuristics, {"off", "on"}}, "mip_heuristic_run_shifting"},
      {{"reliability", Phase::branching, {"8", "0", "1", "4"}}, "mip_pscost_minreliable"},
      {{"root_lp", Phase::tree, {"choose", "ipm"}}, "mip_lp_solver"},
  };
  return all;
}

}  // namespace

std::vector<Knob> highs_knobs() {
  std::vector<Knob> knobs;
  for (const Option& option : options()) knobs.push_back(option.knob);
  knobs.push_back(opening_knob());
  return knobs;
}

std::vector<Preset> highs_presets() {
  return {{"default", {}},
          {"lean",
           {{"heuristic_effort", "0.01"},
            {"reliability", "1"},
            {"restarts", "off"},
            {"rins", "off"},
            {"rens", "off"},
            {"reduced_cost_search", "off"},
            {"tree_cuts", "off"}}},
          opening_preset()};
}

std::vector<std::pair<std::string, std::string>> highs_options(const Settings& settings) {
  std::vector<std::pair<std::string, std::string>> changed;
  for (const auto& [knob, name] : options())
    if (const std::string& value = choice(highs_engine(), settings, knob.name); value != knob.values.front())
      changed.emplace_back(name, value);
  return changed;
}

}  // namespace dejamip
