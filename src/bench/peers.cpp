#include "bench/peers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "engines/opening.hpp"
#include "jobs/resumable.hpp"
#include "techniques/settings/learner.hpp"
#include "train/measures.hpp"
#include "train/readings.hpp"
#include "train/summary.hpp"
#include "train/train.hpp"

namespace dejamip {
namespace {

constexpr std::array<std::string_view, 2> native_knobs{"handover", opening};
constexpr std::size_t start_trials = 5;

/// Races the presets, and tries nothing else.
class PresetsOnly final : public Learner {
 public:
  [[nodiscard]] std::string_view name() const override { return settings_.name(); }
  std::vector<Candidate> openers(const Evidence& evidence) override {
    return presets_ = settings_.openers(evidence);
  }
  void observe(const std::string& label, double gain) override { gains_[label] = gain; }
  std::optional<Candidate> propose(const Evidence& evidence) override {
    std::erase_if(presets_, [&](const Candidate& preset) { return preset.label == evidence.held; });
    if (presets_.empty()) return std::nullopt;
    const auto next =
        std::ranges::max_element(presets_, {}, [&](const Candidate& preset) { return gains_[preset.label]; });
    Candidate candidate = std::move(*next);
    presets_.erase(next);
    return candidate;
  }

 private:
  SettingsLearner settings_{peer_engines()};
  std::vector<Candidate> presets_;
  std::map<std::string, double> gains_;
};

/// Searches with `learner`, or recalls the result. `finish` may add to it before it is stored.
TunedPeer search(const Workshop& workshop, std::vector<Instance>& instances, Learner& learner,
                 const TrainOptions& options, int slots, const std::function<void(TunedPeer&)>& finish) {
  std::string what = fmt::format("peer search {} {} {}", options.budget, options.time_limit, slots);
  for (const Instance& instance : instances) what += fmt::format(" {:x}", instance.hash);
  const Store::Key key = workshop.store.key(what, options.conditions);
  try {
    Policy policy = Policy::decode(workshop.store.read(key).value_or(""), "the tuned peer");
    std::string note = std::exchange(policy.measured, {})["note"];
    return {std::move(policy), std::move(note)};
  } catch (const InputError&) {
    workshop.log(fmt::format("Tuning SCIP and HiGHS on {} instances", instances.size()));
  }

  const std::array<Learner*, 1> learners{&learner};
  const Store::Key journal = workshop.store.key("journal of " + what, options.conditions);
  const Training training =
      train(instances, learners, *resumable(workshop.make_executor(slots), workshop.store, journal), options);
  TunedPeer tuned{training.policy,
                  training.policy.parts.empty() ? "scip default" : training.fates.front().detail};
  finish(tuned);
  Policy stored = tuned.policy;
  stored.measured["note"] = tuned.note;
  workshop.store.write(key, stored.encode());
  return tuned;
}

/// Solves the last few instances with and without the previous one's solution, in a further half of the
/// budget at most. Adds the last solution to the policy if that was quicker.
bool add_start_if_it_helps(const Workshop& workshop, std::span<const Instance> instances, Policy& policy,
                           const TrainOptions& options, int slots) {
  std::vector<const Instance*> examples;
  for (const Instance& instance : instances) examples.push_back(&instance);
  if (!Readings().settle_layout(examples)) return false;

  workshop.log("Trying the previous instance's solution as the peer's start");
  const auto trials = instances.last(std::min(instances.size(), start_trials));
  const double cap = options.budget * std::min(slots, 2) / (4.0 * start_trials);
  std::vector<Course> courses(2, {policy, options.conditions});
  courses[1].policy.parts.push_back(start_from(trials.front(), {}));
  Instance last = instances.back();
  const auto keep_best = [&](std::size_t, const Instance& instance, const Run& run) {
    if (instance.hash != last.hash || run.objective >= last.objective) return;
    last.objective = run.objective;
    last.solution = run.solution;
  };
  const auto runs = run_courses(workshop, courses, trials, cap, slots, keep_best);
  double total = 0;
  for (std::size_t i = 1; i < trials.size(); ++i)
    total += gain(estimated_seconds(runs[0][i]), estimated_seconds(runs[1][i]));
  if (total > 0) policy.parts.push_back(start_from(last, last.solution));
  return total > 0;
}

}  // namespace

std::vector<Engine> peer_engines() {
  std::vector<Engine> peers{scip_engine(), highs_engine()};
  for (Engine& engine : peers)
    for (const std::string_view name : native_knobs) {
      std::erase_if(engine.knobs, [&](const Knob& knob) { return knob.name == name; });
      std::erase_if(engine.presets, [&](const Preset& preset) { return preset.settings.contains(name); });
    }
  return peers;
}

TunedPeer tune_peer(const Workshop& workshop, std::vector<Instance> instances, const Conditions& conditions,
                    double budget, int slots) {
  SettingsLearner learner(peer_engines());
  const TrainOptions options{
      .budget = budget, .conditions = conditions, .confirm = false, .log = workshop.log};
  return search(workshop, instances, learner, options, slots, [&](TunedPeer& tuned) {
    if (add_start_if_it_helps(workshop, instances, tuned.policy, options, slots))
      tuned.note += ", started from the previous instance's solution";
    tuned.note += fmt::format(" (tuned for {} on {} instances)", clock_time(budget), instances.size());
  });
}

TunedPeer fastest_preset(const Workshop& workshop, std::vector<Instance> instances,
                         const Conditions& conditions, double time_limit, int slots) {
  PresetsOnly learner;
  const TrainOptions options{.budget = infinity,
                             .time_limit = time_limit,
                             .conditions = conditions,
                             .confirm = false,
                             .log = workshop.log};
  return search(workshop, instances, learner, options, slots, [](TunedPeer& tuned) {
    tuned.note += " (the fastest preset on these very instances; --tune-on searches further, on others)";
  });
}

}  // namespace dejamip
