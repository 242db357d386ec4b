#include "techniques/branching/learner.hpp"

#include <numeric>

#include "nn/stored.hpp"
#include "techniques/branching/lessons.hpp"
#include "train/studies.hpp"
namespace dejamip {
using namespace branching;
Study BranchingLearner::study(Kind kind, const Evidence& evidence) {
  return {std::string(kind_names[(int)kind]) + std::to_string(rounds_), 1,
          [=, this](Examples examples, const Part&) {
            Part p = fit_network(lesson_of(shape_of(kind), collector_.trees(examples), true, 0), 2,
                                 evidence.options.interrupt);
            return p;
          }};
}
bool BranchingLearner::experiment(const Evidence& evidence, Workbench& workbench, double until) {
  if (rounds_) return false;
  const std::vector<std::string> engines{""};
  collector_.collect(Form{}.to_part(), engines, evidence, workbench, std::midpoint(workbench.now(), until));
  ++rounds_;
  Part driver = Form{}.to_part();
  driver.tensors.merge(workbench.fit(study(Kind::scorer, evidence)).tensors);
  Policy{.parts = {driver}}.save(std::string(getenv("OUT")) + ".bc");
  collector_.collect(driver, engines, evidence, workbench, until);
  ++rounds_;
  Policy notes;
  for (auto* t : collector_.trees(evidence.examples)) {
    notes.parts.push_back(to_part({t, 1}));
    notes.parts.back().name = std::to_string(notes.parts.size());
  }
  notes.save(std::string(getenv("OUT")) + ".notes");
  exit(0);
}
std::optional<Candidate> BranchingLearner::propose(const Evidence&) { return {}; }
Candidate BranchingLearner::as_variant(Candidate held, std::string_view, const Evidence&) { return held; }
}  // namespace dejamip
