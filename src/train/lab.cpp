#include "train/lab.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "train/measures.hpp"
#include "train/pool.hpp"
#include "train/summary.hpp"

namespace dejamip {
namespace {

/// Buys at least twenty full runs, or sixty when every run goes to its cap, and eight one after another.
double affordable_horizon(const TrainOptions& options, int slots) {
  const double runs = options.goal == Goal::proof ? 20 : 60;
  return std::min(options.time_limit, options.budget * std::min(slots / runs, 1.0 / 8));
}

}  // namespace

Contender Contender::with(std::string_view name, Candidate candidate) const {
  Contender changed = *this;
  changed.parts[std::string(name)] = std::move(candidate);
  return changed;
}

Contender Contender::without(std::string_view name) const {
  Contender changed = *this;
  changed.parts.erase(std::string(name));
  return changed;
}

double Contender::study_seconds() const {
  double seconds = 0;
  for (const auto& [name, candidate] : parts) seconds += candidate.study ? candidate.study->seconds : 0;
  return seconds;
}

std::string Contender::describe() const {
  std::string words;
  for (const auto& [name, candidate] : parts)
    words += fmt::format("{}{} ({})", words.empty() ? "" : " and ", name, candidate.label);
  return words.empty() ? "the untrained solve" : words;
}

Lab::Lab(std::vector<Instance>& instances, Executor& executor, const TrainOptions& options)
    : instances_(instances),
      executor_(executor),
      options_(options),
      split_(split_instances(instances, options.confirm)),
      halves_(split_.halved()),
      pool_(examples(split_.pool)),
      horizon_(affordable_horizon(options, executor.slots())),
      claims_(instances.size()) {}

void Lab::say(std::string_view line) {
  last_said_ = now();
  const double left = std::max(0.0, options_.budget - last_said_);
  const std::string time = std::isfinite(left) ? clock_time(left) + " left" : clock_time(last_said_);
  options_.log(fmt::format("[{}] {}", time, line));
}

std::vector<const Instance*> Lab::examples(std::span<const int> indices) const {
  std::vector<const Instance*> chosen;
  for (const int i : indices) chosen.push_back(&instances_[i]);
  return chosen;
}

Policy Lab::fitted(const Contender& contender, int instance) {
  Policy policy;
  for (const auto& [name, candidate] : contender.parts) {
    const auto [entry, fresh] = fitted_.try_emplace({name, candidate.label, split_.fold[instance]});
    if (fresh) entry->second = candidate.fit(examples(split_.sources(instance)));
    policy.parts.push_back(
        with_study(entry->second, candidate, halves_.fold[instance], halves_.sources(instance)));
  }
  return policy;
}

std::optional<Part> Lab::once(const std::string& owner, const std::string& what, const std::string& inputs,
                              const std::function<Part()>& work) {
  const auto encoded = [&] {
    const Policy result{.family = work()};
    if (options_.interrupt.stopped())
      throw Interrupted();  // It may have been cut short, and must not be kept.
    return result.encode();
  };
  try {
    return Policy::decode(executor_.once(owner + what + inputs, encoded), "a stored fit").family;
  } catch (const std::exception& error) {
    if (options_.interrupt.stopped()) throw Interrupted();
    options_.log(fmt::format("warning: {} could not {}: {}", owner, what, error.what()));
    return std::nullopt;
  }
}

/// A fit that fails leaves what it began from, so that no training is lost to it.
const Part& Lab::studied(const std::string& owner, const Study& study, int fold,
                         std::span<const int> sources) {
  std::map<int, Part>& fits = studied_[{owner, study.label}];
  if (const auto known = fits.find(fold); known != fits.end()) return known->second;
  const Part earlier = fold == Split::held_back && !fits.empty() ? fits.begin()->second : Part{};
  std::string inputs;
  for (const int i : sources) inputs += fmt::format(" {:x} {}", instances_[i].hash, instances_[i].objective);
  const auto fit = [&] {
    options_.log(fmt::format("{}: fitting its {} on {} instances", owner, study.label, sources.size()));
    return study.fit(examples(sources), earlier);
  };
  return fits[fold] = once(owner, "fit its " + study.label, inputs, fit).value_or(earlier);
}

Part Lab::fit_on_pool(const std::string& owner, const Study& study) {
  return studied(owner, study, Split::held_back, split_.pool);
}

Part Lab::with_study(Part part, const Candidate& candidate, int fold, std::span<const int> sources) {
  if (!candidate.study) return part;
  for (const auto& [name, tensor] : studied(part.name, *candidate.study, fold, sources).tensors)
    part.tensors[name] = tensor;
  return part;
}

bool Lab::has_failed(std::string_view name, const Candidate& candidate) const {
  const auto fits =
      candidate.study ? studied_.find({std::string(name), candidate.study->label}) : studied_.end();
  return fits != studied_.end() &&
         std::ranges::any_of(fits->second, [](const auto& fit) { return fit.second.tensors.empty(); });
}

Policy Lab::final_policy(const Contender& contender) {
  std::vector<const Instance*> all;
  all.reserve(instances_.size());
  for (const Instance& instance : instances_) all.push_back(&instance);
  Policy policy;
  for (const auto& [name, candidate] : contender.parts)
    policy.parts.push_back(with_study(candidate.fit(all), candidate, Split::held_back, split_.pool));
  return policy;
}

void Lab::launch(Trial trial, Job job) {
  executor_.start(next_ticket_, std::move(job));
  running_.emplace(next_ticket_++, std::move(trial));
}

bool Lab::start(const Contender& contender, int instance, double cap) {
  Trial trial{contender.describe(), instance};
  if (std::ranges::any_of(running_, [&](const auto& entry) { return entry.second == trial; })) return false;
  launch(std::move(trial), instances_[instance].job(fitted(contender, instance), options_.conditions, cap));
  return true;
}

void Lab::start_collecting(const Contender& contender, const std::optional<Candidate>& helper,
                           const Instance& instance, double cap) {
  const int index = &instance - instances_.data();
  std::optional<Part> part = helper ? std::optional(helper->fit(pool_)) : std::nullopt;
  Policy policy = fitted(part ? contender.without(part->name) : contender, index);
  if (part) policy.parts.push_back(*std::move(part));
  Job job = instance.job(policy, options_.conditions, cap);
  job.recording = true;
  launch({"a collecting solve with " + contender.describe(), index}, std::move(job));
}

std::vector<Run> Lab::run_all(const Contender& others, std::span<const Experiment> experiments) {
  std::vector<Trial> trials;
  for (const Experiment& experiment : experiments) {
    const int index = experiment.instance - instances_.data();
    Policy policy = fitted(others, index);
    policy.parts.push_back(experiment.part);
    Job job = experiment.instance->job(policy, options_.conditions, experiment.cap);
    job.cutoff = experiment.cutoff;
    job.conditions.seed += experiment.seed;
    if (!experiment.engine.empty() &&
        std::exchange(job.conditions.engine, experiment.engine) != experiment.engine)
      job.conditions.settings.clear();
    while (!has_room()) wait(infinity);
    trials.push_back({"an experiment of " + experiment.part.name, index, static_cast<int>(trials.size())});
    launch(trials.back(), std::move(job));
  }
  std::vector<Run> runs;
  for (const Trial& trial : trials) {
    while (!runs_.contains(trial)) wait(infinity);
    runs.push_back(std::move(runs_.extract(trial).mapped()));
  }
  return runs;
}

bool Lab::wait(double until) {
  const double quiet = std::clamp(options_.budget / 12, 5.0, 60.0);
  while (!idle()) {
    const double time = now();
    if (time >= until) return false;
    if (time >= last_said_ + quiet) say(fmt::format("{} solves so far", solves_));
    if (std::optional<Executor::Done> done = executor_.wait(std::min(until, last_said_ + quiet))) {
      absorb(running_.extract(done->ticket).mapped(), std::move(done->run));
      return true;
    }
  }
  return false;
}

void Lab::cancel(const Contender& contender) {
  std::erase_if(running_, [&, name = contender.describe()](const auto& entry) {
    if (entry.second.contender == name) executor_.cancel(entry.first);
    return entry.second.contender == name;
  });
}

void Lab::forget(std::string_view name, const Candidate& candidate) {
  std::erase_if(fitted_, [&](const auto& entry) {
    return std::get<0>(entry.first) == name && std::get<1>(entry.first) == candidate.label;
  });
}

void Lab::cancel_all() {
  for (const auto& [ticket, trial] : running_) executor_.cancel(ticket);
  running_.clear();
}

void Lab::cross_check(const Trial& trial, const Run& run) {
  Instance& instance = instances_[trial.instance];
  Claims& claims = claims_[trial.instance];
  if (run.bound > claims.bound) {
    claims.bound = run.bound;
    claims.bound_by = trial.contender;
  }
  const double objective = std::min(run.objective, instance.objective);
  if (run.objective < instance.objective) claims.objective_by = trial.contender;
  const double sign = run.maximize ? -1 : 1;
  if (contradicts(claims.bound, objective, options_.conditions.gap))
    throw std::runtime_error(fmt::format(
        "two solves disagree on {}: {} proved that nothing beats {:.10g}, yet {} has {:.10g}. "
        "The model is numerically fragile, or this is a bug in a solver",
        instance.file.string(), claims.bound_by, sign * claims.bound, claims.objective_by, sign * objective));
}

void Lab::absorb(const Trial& trial, Run run) {
  ++solves_;
  cross_check(trial, run);
  Instance& instance = instances_[trial.instance];
  if (run.ending != Ending::returned && run.ending != Ending::overran &&
      failed_.insert(trial.contender).second)
    say(fmt::format("warning: {} failed on {}: {}", trial.contender, instance.name(), run.message));
  if (run.finished() && run.status != Status::optimal && unusable_.insert(trial.instance).second)
    say(fmt::format("warning: skipping {}, which is {}", instance.file.string(), run.outcome()));

  std::vector<double> solution = std::exchange(run.solution, {});
  std::vector<Pseudocost> pseudocosts = std::exchange(run.pseudocosts, {});
  if (run.objective < instance.objective) {
    instance.objective = run.objective;
    instance.solution = std::move(solution);
  }
  merge_pools(instance.pool, std::exchange(run.pool, {}));
  if (run.relaxation.known()) instance.relaxation = std::exchange(run.relaxation, {});
  for (const int row : std::exchange(run.binding_rows, {})) instance.binding_rows.insert(row);
  if (!run.notes.empty() && trial.experiment < 0)
    for (Part& note : Policy::decode(std::exchange(run.notes, {}), "a run's notes").parts)
      instance.notes.push_back(std::move(note));
  instance.settled = instance.settled || run.finished();
  if (auto& most = claims_[trial.instance].pseudocost_nodes; !pseudocosts.empty() && run.nodes > most) {
    most = run.nodes;
    instance.pseudocosts = std::move(pseudocosts);
  }
  runs_[trial] = std::move(run);
}

const Run* Lab::find(const Contender& contender, int instance, double cap) const {
  const auto found = runs_.find({contender.describe(), instance});
  if (found == runs_.end()) return nullptr;
  return found->second.finished() || found->second.cap >= cap ? &found->second : nullptr;
}

double Lab::score(const Run& run, int instance) const {
  if (options_.goal == Goal::primal)
    return primal_integral(run, instances_[instance].objective, run.finished() ? run.seconds : run.cap);
  // A pair's runs may lie minutes apart, so other work on the machine must not count against either.
  const bool serial = run.finished() && options_.conditions.threads == 1;
  return serial ? busy_seconds(run) : estimated_seconds(run);
}

double Lab::gain(const Run& before, const Run& after, int instance) const {
  // The errors of two guesses largely cancel. Against a measured time, a guess counts for half.
  const bool mixed = options_.goal == Goal::proof && before.finished() != after.finished();
  const auto weighed = [&](const Run& run) {
    const double value = score(run, instance);
    return mixed && !run.finished() ? std::sqrt(value * std::max(run.seconds, run.cap)) : value;
  };
  return dejamip::gain(weighed(before), weighed(after));
}

double Lab::typical_seconds(const Contender& contender) const {
  double total = 0, count = 0;
  for (const int instance : split_.select)
    if (const Run* run = find(contender, instance, horizon_); run != nullptr && usable(instance)) {
      total += run->seconds;
      ++count;
    }
  return count > 0 ? total / count : horizon_;
}

Evidence Lab::evidence(const Contender& best, std::string_view learner) const {
  Evidence evidence{.examples = pool_,
                    .others = best.without(learner).describe(),
                    .typical_seconds = typical_seconds(best),
                    .options = options_};
  evidence.options.from.reset();
  int lead = 0;  // Of the runs that finished over those that did not.
  if (const auto held = best.parts.find(learner); held != best.parts.end())
    evidence.held = held->second.label;
  for (const int instance : split_.select)
    if (const Run* run = find(best, instance)) {
      if (evidence.engine.empty()) evidence.engine = run->engine;
      for (const auto& [phase, seconds] : run->phase_seconds) evidence.seconds[phase] += seconds;
      lead += run->finished() ? 1 : -1;
    }
  if (evidence.engine.empty() && options_.conditions.engine != "auto")
    evidence.engine = options_.conditions.engine;
  evidence.finishes = lead > 0;
  return evidence;
}

}  // namespace dejamip
