#include "techniques/learners.hpp"

#include "techniques/branching/learner.hpp"
#include "techniques/cut_layers/learner.hpp"
#include "techniques/cut_selection/learner.hpp"
#include "techniques/cuts/learner.hpp"
#include "techniques/decomposition/learner.hpp"
#include "techniques/diving/learner.hpp"
#include "techniques/heuristics/learner.hpp"
#include "techniques/lazy_rows/learner.hpp"
#include "techniques/linearization/learner.hpp"
#include "techniques/lns/learner.hpp"
#include "techniques/memory/learner.hpp"
#include "techniques/settings/learner.hpp"

namespace dejamip {
namespace {

Engine without_knobs(Engine engine, const Settings& fixed) {
  std::erase_if(engine.knobs, [&](const Knob& knob) { return fixed.contains(knob.name); });
  for (Preset& preset : engine.presets)
    for (const auto& [knob, value] : fixed) preset.settings.erase(knob);
  return engine;
}

}  // namespace

std::vector<std::unique_ptr<Learner>> make_learners(Goal goal, const Conditions& conditions) {
  std::vector<Engine> all;
  // Whether to decompose is for the part of that name to learn.
  for (const Engine* engine : engines())
    if (conditions.engine == "auto" ? engine != &decomposition_engine() : conditions.engine == engine->name)
      all.push_back(without_knobs(*engine, conditions.settings));
  std::vector<std::unique_ptr<Learner>> learners;
  const auto readings = std::make_shared<Readings>();
  learners.push_back(std::make_unique<LazyRowsLearner>(readings));
  learners.push_back(std::make_unique<LinearizationLearner>(readings));
  learners.push_back(std::make_unique<DecompositionLearner>(readings));
  learners.push_back(std::make_unique<MemoryLearner>(readings));
  learners.push_back(std::make_unique<DivingLearner>(readings));
  learners.push_back(std::make_unique<SettingsLearner>(std::move(all)));
  learners.push_back(std::make_unique<BranchingLearner>());
  // Where solves do not finish, it is what finds the solutions that the others learn from.
  learners.insert(goal == Goal::primal ? learners.begin() + 1 : learners.end(),
                  std::make_unique<LnsLearner>(readings));
  learners.push_back(std::make_unique<HeuristicsLearner>());
  learners.push_back(std::make_unique<CutSelectionLearner>());
  learners.push_back(std::make_unique<CutsLearner>(readings));
  learners.push_back(std::make_unique<CutLayersLearner>(readings));
  return learners;
}

}  // namespace dejamip
