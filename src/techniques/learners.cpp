#include "techniques/learners.hpp"

#include "techniques/heuristics/learner.hpp"
#include "techniques/memory/learner.hpp"
#include "techniques/settings/learner.hpp"

namespace dejamip {

std::vector<std::unique_ptr<Learner>> make_learners() {
  std::vector<Engine> all;
  for (const Engine* engine : engines()) all.push_back(*engine);
  std::vector<std::unique_ptr<Learner>> learners;
  learners.push_back(std::make_unique<SettingsLearner>(std::move(all)));
  learners.push_back(std::make_unique<MemoryLearner>());
  learners.push_back(std::make_unique<HeuristicsLearner>());
  return learners;
}

}  // namespace dejamip
