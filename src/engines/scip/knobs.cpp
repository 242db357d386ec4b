#include "engines/scip/knobs.hpp"

#include <functional>

#include "engines/opening.hpp"

namespace dejamip::scip {
namespace {

struct Choice {
  std::string value;
  std::function<void(SCIP*)> apply;  ///< Empty where there is nothing to set.
};

struct Dial {
  std::string name;
  Phase phase;
  std::vector<Choice> choices;
};

void set_parameter(SCIP* scip, const char* name, int value) {
  SCIP_PARAM* parameter = SCIPgetParam(scip, name);
  if (!parameter) throw Error(SCIP_PARAMETERUNKNOWN);
  switch (SCIPparamGetType(parameter)) {
    case SCIP_PARAMTYPE_BOOL: return check(SCIPchgBoolParam(scip, parameter, value));
    case SCIP_PARAMTYPE_CHAR: return check(SCIPchgCharParam(scip, parameter, static_cast<char>(value)));
    case SCIP_PARAMTYPE_REAL: return check(SCIPchgRealParam(scip, parameter, value));
    default: return check(SCIPchgIntParam(scip, parameter, value));
  }
}

Choice setting(std::string value, std::vector<std::pair<const char*, int>> parameters) {
  return {std::move(value), [parameters = std::move(parameters)](SCIP* scip) {
            for (const auto& [name, number] : parameters) set_parameter(scip, name, number);
          }};
}

std::vector<Choice> on_or_off(const char* parameter) { return {{"on"}, setting("off", {{parameter, 0}})}; }

std::vector<Choice> emphases(SCIP_RETCODE (*set)(SCIP*, SCIP_PARAMSETTING, SCIP_Bool)) {
  const auto level = [set](const char* value, SCIP_PARAMSETTING emphasis) {
    return Choice{value, [=](SCIP* scip) { check(set(scip, emphasis, TRUE)); }};
  };
  return {{"default"},
          level("fast", SCIP_PARAMSETTING_FAST),
          level("off", SCIP_PARAMSETTING_OFF),
          level("aggressive", SCIP_PARAMSETTING_AGGRESSIVE)};
}

/// Applied in this order: an emphasis resets the single parameters that later knobs set.
const std::vector<Dial>& dials() {
  constexpr int first = 1'000'000;  // A priority above every plugin's own.
  const auto rounds = [](int count) {
    return setting(std::to_string(count), {{"separating/maxroundsroot", count}});
  };
  static const std::vector<Dial> all{
      {"presolving", Phase::presolve, emphases(SCIPsetPresolving)},
      {"separating", Phase::cuts, emphases(SCIPsetSeparating)},
      {"heuristics", Phase::heuristics, emphases(SCIPsetHeuristics)},
      {"restarts", Phase::presolve, on_or_off("presolving/maxrestarts")},
      {"probing", Phase::presolve, on_or_off("propagating/probing/maxprerounds")},
      {"symmetry", Phase::presolve, on_or_off("misc/usesymmetry")},
      {"root_rounds", Phase::cuts, {{"default"}, rounds(1), rounds(3), rounds(8), rounds(25)}},
      {"tree_cuts", Phase::cuts, on_or_off("separating/maxrounds")},
      {"branching",
       Phase::branching,
       {{"reliability"},
        setting("quick", {{"branching/relpscost/maxreliable", 1}, {"branching/relpscost/sbiterofs", 2000}}),
        setting("pscost", {{"branching/pscost/priority", 100'000}}),
        setting("inference", {{"branching/inference/priority", first}}),
        setting("strong", {{"branching/fullstrong/priority", first}})}},
      {"nodes",
       Phase::tree,
       {{"estimate"},
        setting("best_bound", {{"nodeselection/bfs/stdpriority", first}}),
        setting("depth_first", {{"nodeselection/restartdfs/stdpriority", first}})}},
      {"child",
       Phase::tree,
       {{"hybrid"},
        setting("up", {{"nodeselection/childsel", 'u'}}),
        setting("down", {{"nodeselection/childsel", 'd'}})}},
      {"pricing",
       Phase::tree,
       {{"default"},
        setting("steepest", {{"lp/pricing", 's'}}),
        setting("quick_steepest", {{"lp/pricing", 'q'}}),
        setting("devex", {{"lp/pricing", 'd'}})}},
      {"conflicts", Phase::tree, on_or_off("conflict/enable")},
      {"timing", Phase::tree, on_or_off("timing/statistictiming")},
      {"handover", Phase::tree, {{"off"}, {"50"}, {"150"}, {"400"}, {"1000"}}},
  };
  return all;
}

Settings with(Settings settings, const std::string& knob, const std::string& value) {
  settings[knob] = value;
  return settings;
}

}  // namespace

std::vector<Knob> knobs() {
  std::vector<Knob> knobs;
  for (const Dial& dial : dials()) {
    Knob& knob = knobs.emplace_back(dial.name, dial.phase);
    for (const Choice& choice : dial.choices) knob.values.push_back(choice.value);
  }
  knobs.push_back(opening_knob());
  return knobs;
}

std::vector<Preset> presets() {
  const Settings no_cuts{{"separating", "off"},
                         {"heuristics", "fast"},
                         {"restarts", "off"},
                         {"conflicts", "off"},
                         {"timing", "off"}};
  const Settings fast{{"presolving", "fast"}, {"separating", "fast"}, {"heuristics", "fast"},
                      {"restarts", "off"},    {"root_rounds", "8"},   {"tree_cuts", "off"},
                      {"branching", "quick"}};
  return {{"default", {}},
          {"no cuts", no_cuts},
          {"pscost", with(no_cuts, "branching", "pscost")},
          {"fast", fast},
          {"heuristic", {{"heuristics", "aggressive"}, {"separating", "fast"}}},
          {"handover", with(fast, "handover", "400")},
          opening_preset()};
}

void apply(SCIP* scip, const Settings& settings) {
  for (const Dial& dial : dials())
    for (const Choice& option : dial.choices)
      if (option.apply && option.value == choice(scip_engine(), settings, dial.name)) option.apply(scip);
}

}  // namespace dejamip::scip
