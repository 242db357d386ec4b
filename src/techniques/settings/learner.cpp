#include "techniques/settings/learner.hpp"

#include <algorithm>
#include <cmath>

namespace dejamip {
namespace {

// Ideas are tried in order of priority: one of these, plus a gain or a share of time.
constexpr double near_presets = 10, combinations = 5, own_moves = 2, overlays = 1.5, retries = 1;
constexpr double rival_moves = 0, far_presets = -2;

/// An engine or preset whose gain is below this is far behind.
constexpr double far_behind = -0.7;
/// A change whose gain is below this is not tried again elsewhere.
constexpr double harmful = -0.3;
constexpr double helpful = 0.02;

/// `changes` on top of `base`, in one spelling: knobs at their defaults are left out.
Configuration changed(const Engine& engine, Settings base, const Settings& changes) {
  for (const auto& [knob, value] : changes) base[knob] = value;
  std::erase_if(base, [&](const auto& entry) { return entry.second == choice(engine, {}, entry.first); });
  return {std::string(engine.name), std::move(base)};
}

/// A preset goes by its name.
std::string label_of(const Configuration& configuration, std::span<const Engine> engines) {
  const Engine& engine = *std::ranges::find(engines, configuration.engine, &Engine::name);
  for (const Preset& preset : engine.presets)
    if (changed(engine, {}, preset.settings).settings == configuration.settings)
      return configuration.engine + " " + preset.name;
  return configuration.describe();
}

double share_of_time(const Evidence& evidence, Phase phase) {
  double total = 0;
  for (const auto& [any, seconds] : evidence.seconds) total += seconds;
  return total > 0 && evidence.seconds.contains(phase) ? evidence.seconds.at(phase) / total : 0;
}

}  // namespace

void SettingsLearner::drop_unfit_engines(Examples examples) {
  std::erase_if(engines_, [&](const Engine& engine) {
    return 2 * std::ranges::count_if(examples,
                                     [&](const Instance* example) {
                                       return std::ranges::count(example->unfit_engines, engine.name) > 0;
                                     }) >
           examples.size();
  });
}

Candidate SettingsLearner::record(const Configuration& configuration) {
  std::string label = label_of(configuration, engines_);
  records_[label].configuration = configuration;
  return {std::move(label), [configuration](Examples) { return configuration.to_part(); }};
}

Candidate SettingsLearner::inherit(const Part& earlier, const Evidence&) {
  const Configuration configuration = Configuration::from_part(earlier);
  if (std::ranges::count(engines_, configuration.engine, &Engine::name) == 0)
    throw InputError("the older policy asks for the engine '" + configuration.engine +
                     "', which this release lacks");
  return record(configuration);
}

std::vector<Candidate> SettingsLearner::openers(const Evidence& evidence) {
  drop_unfit_engines(evidence.examples);
  std::vector<Candidate> presets;
  for (const Engine& engine : engines_)
    for (const Preset& preset : engine.presets)
      presets.push_back(record(changed(engine, {}, preset.settings)));
  return presets;
}

void SettingsLearner::observe(const std::string& label, double gain) {
  Record& record = records_.at(label);
  record.gain = gain;
  if (record.move) move_gains_[*record.move] = gain;
}

Configuration SettingsLearner::incumbent(const Evidence& evidence) const {
  if (!evidence.held.empty()) return records_.at(evidence.held).configuration;
  const bool ours = std::ranges::count(engines_, evidence.engine, &Engine::name) > 0;
  return {ours ? evidence.engine : std::string(engines_.front().name)};
}

std::optional<double> SettingsLearner::gain_of(const Configuration& configuration) const {
  const auto found = records_.find(label_of(configuration, engines_));
  return found == records_.end() ? std::nullopt : found->second.gain;
}

const SettingsLearner::Record* SettingsLearner::best_of(const Engine& engine) const {
  const Record* best = nullptr;
  for (const auto& [label, record] : records_)
    if (record.configuration.engine == engine.name && record.gain &&
        (best == nullptr || record.gain > best->gain))
      best = &record;
  return best;
}

void SettingsLearner::add_moves(const Engine& engine, const Configuration& base, const Evidence& evidence,
                                double priority, std::vector<Idea>& ideas) const {
  for (const Knob& knob : engine.knobs) {
    double promise = share_of_time(evidence, knob.phase);
    for (const std::string& value : knob.values) {
      if (value == choice(engine, base.settings, knob.name)) continue;
      const Move move{base.engine, knob.name, value};
      const auto known = move_gains_.find(move);
      const bool fresh = known == move_gains_.end();
      // What helped on an earlier base comes first, and what did not comes after all that is new.
      const double bonus = fresh                     ? promise
                           : known->second > helpful ? 1 + known->second
                                                     : known->second - 0.5;
      if (fresh || known->second > harmful)
        ideas.push_back({priority + bonus, changed(engine, base.settings, {{knob.name, value}}), move});
      promise /= 2;  // Other knobs get their turn before this one's last value.
    }
  }
}

void SettingsLearner::add_combinations(const Engine& engine, const Configuration& base,
                                       std::vector<Idea>& ideas) const {
  std::vector<std::pair<double, Move>> helped;
  for (const auto& [move, gain] : move_gains_) {
    const auto& [engine_name, knob, value] = move;
    if (engine_name == engine.name && gain > helpful && choice(engine, base.settings, knob) != value)
      helped.emplace_back(gain, move);
  }
  std::ranges::sort(helped, std::greater{});
  Settings together;
  for (const auto& [gain, move] : helped) together.emplace(std::get<1>(move), std::get<2>(move));
  if (together.size() >= 2) ideas.push_back({combinations, changed(engine, base.settings, together)});

  for (const Preset& preset : engine.presets)
    if (const double gain = gain_of(changed(engine, {}, preset.settings)).value_or(0); gain > harmful)
      ideas.push_back({overlays + gain, changed(engine, base.settings, preset.settings)});
}

std::vector<SettingsLearner::Idea> SettingsLearner::ideas(const Evidence& evidence) const {
  const Configuration base = incumbent(evidence);
  std::vector<Idea> ideas;
  for (const Engine& engine : engines_) {
    const bool own = engine.name == base.engine;
    for (const Preset& preset : engine.presets) {
      const Configuration configuration = changed(engine, {}, preset.settings);
      const double promise = gain_of(configuration).value_or(0) - (own ? far_behind : 0);
      ideas.push_back({(own || promise > far_behind ? near_presets : far_presets) + promise, configuration});
    }
    if (own) {
      add_moves(engine, base, evidence, own_moves, ideas);
      add_combinations(engine, base, ideas);
    } else if (const Record* best = best_of(engine); best != nullptr && *best->gain > far_behind) {
      add_moves(engine, best->configuration, {}, rival_moves, ideas);
    }
  }
  return ideas;
}

std::optional<Candidate> SettingsLearner::propose(const Evidence& evidence) {
  drop_unfit_engines(evidence.examples);
  if (engines_.empty()) return std::nullopt;
  std::optional<Idea> next;
  for (Idea& idea : ideas(evidence)) {
    const std::string label = label_of(idea.configuration, engines_);
    if (label == evidence.held) continue;
    if (const auto past = records_.find(label); past != records_.end() && !past->second.raced_with.empty()) {
      // A near miss may win now that the other parts have changed.
      const double gain = past->second.gain.value_or(harmful);
      if (past->second.raced_with.contains(evidence.others) || gain <= harmful) continue;
      idea.priority = retries + gain;
    }
    if (!next || idea.priority > next->priority) next = std::move(idea);
  }
  if (!next) return std::nullopt;
  Candidate candidate = record(next->configuration);
  Record& proposed = records_.at(candidate.label);
  proposed.move = next->move;
  proposed.raced_with.insert(evidence.others);
  return candidate;
}

}  // namespace dejamip
