#include "train/probe.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "train/measures.hpp"
#include "train/race.hpp"

namespace dejamip {
namespace {

constexpr double first_cap = 0.25;
/// Once a solve has finished, the others may take this many times as long.
constexpr double lead = 1.5;
constexpr std::size_t checking_instances = 4;

struct Entrant {
  Contender contender;
  Learner* learner = nullptr;
  std::string label;
  double score = infinity;
};

/// Runs and scores all entrants, best first afterwards. Returns the time of the quickest to finish.
double run_round(Lab& lab, std::vector<Entrant>& entrants, int instance, double cap, double until) {
  double quickest = infinity;
  auto next = entrants.begin();
  do {
    for (const Entrant& entrant : entrants)
      if (const Run* run = lab.find(entrant.contender, instance); run != nullptr && run->finished())
        quickest = std::min(quickest, run->seconds);
    for (; next != entrants.end() && lab.has_room() && lab.usable(instance); ++next)
      lab.start(next->contender, instance, std::min(cap, lead * quickest));
  } while (lab.wait(until));
  lab.cancel_all();

  for (Entrant& entrant : entrants)
    if (const Run* run = lab.find(entrant.contender, instance)) entrant.score = lab.score(*run, instance);
  std::ranges::stable_sort(entrants, {}, &Entrant::score);
  return quickest;
}

/// With no solution to rank them by, presets of one engine are too alike to be worth longer runs.
void keep_one_of_each_engine(const Lab& lab, std::vector<Entrant>& entrants, int instance) {
  std::set<std::string> engines;
  std::erase_if(entrants, [&](const Entrant& entrant) {
    const Run* run = lab.find(entrant.contender, instance);
    return run == nullptr || !engines.insert(run->engine).second;
  });
}

/// Returns the entrants of the last round, best first.
std::vector<Entrant> run_rounds(Lab& lab, std::vector<Entrant> entrants, int instance, double until) {
  const double last_cap = lab.horizon() / 3, round_seconds = lab.horizon() / 2;
  for (double cap = std::min(first_cap, last_cap);; cap *= 2) {
    const double quickest = run_round(lab, entrants, instance, cap, until);
    if (!lab.usable(instance)) return {};
    for (const Entrant& entrant : entrants)
      if (entrant.learner != nullptr && entrant.score < infinity)
        entrant.learner->observe(entrant.label, gain(entrants.front().score, entrant.score));
    // A family whose solutions are hard to find needs an engine that finds them before anything can be
    // learned.
    const Run* led = lab.find(entrants.front().contender, instance);
    const bool has_solution = led != nullptr && led->objective < infinity;
    if (quickest < infinity || 2 * cap > (has_solution ? last_cap : lab.horizon()) || lab.now() >= until)
      return entrants;
    const double affordable = std::max<double>(lab.slots(), round_seconds / (2 * cap));
    if (!has_solution && led != nullptr) {
      keep_one_of_each_engine(lab, entrants, instance);
    } else if (affordable < entrants.size()) {
      entrants.resize(static_cast<std::size_t>(affordable));
    }
    // The untrained solve changes engines as it goes, so a slow start says little of it.
    if (std::ranges::count(entrants, nullptr, &Entrant::learner) == 0)
      entrants.insert(entrants.begin(), Entrant{});
  }
}

}  // namespace

Contender probe(Lab& lab, std::span<Learner* const> learners, double until) {
  Contender untrained;
  std::vector<Entrant> entrants{{untrained}};
  for (Learner* learner : learners)
    for (const Candidate& opener : learner->openers(lab.evidence(untrained, learner->name())))
      entrants.push_back({untrained.with(learner->name(), opener), learner, opener.label});
  if (entrants.size() == 1) return untrained;

  lab.say(fmt::format("Probing {} ways to solve", entrants.size()));
  for (const int instance : lab.split().select) {
    const std::vector<Entrant> ranked = run_rounds(lab, entrants, instance, until);
    if (ranked.empty()) continue;
    const Entrant& leader = ranked.front();
    const Run* led = lab.find(leader.contender, instance);
    const Run* plain = lab.find(untrained, instance);
    if (led == nullptr || led->objective == infinity) break;
    if (!led->finished()) {
      if (plain != nullptr && plain->objective < infinity) break;
      lab.say("First to find a solution: " + leader.contender.describe());
      return leader.contender;
    }
    lab.say(fmt::format("First to finish: {}, in {:.3g} s", leader.contender.describe(), led->seconds));
    const bool far_ahead = plain == nullptr || lab.score(*plain, instance) > lead * leader.score;
    // Every later race is run on top of the leader, so one lucky instance must not decide.
    if (!far_ahead || leader.learner == nullptr) break;
    if (!lab.options().confirm || !does_as_well(lab, leader.contender, untrained, checking_instances, until))
      return leader.contender;
    lab.say("On more instances, the untrained solve does as well");
    break;
  }
  return untrained;
}

}  // namespace dejamip
