#include "techniques/heuristics/learner.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "techniques/heuristics/fit.hpp"

namespace dejamip {
namespace {

using heuristics::Form;
using heuristics::Note;
using heuristics::Record;

/// The collection has about this share of the budget, and a recording solve takes this many usual ones.
constexpr double collecting_share = 0.1, recording_slowdown = 2;
constexpr double fewest_recorded = 8, most_recorded = 40;
constexpr double negligible_share = 0.02;

bool has_no_hook(const Evidence& evidence) { return !takes_hooks(evidence.engine); }

bool take_next_to_no_time(const Evidence& evidence) {
  double total = 0;
  for (const auto& [phase, seconds] : evidence.seconds) total += seconds;
  const auto spent = evidence.seconds.find(Phase::heuristics);
  return spent != evidence.seconds.end() && spent->second < negligible_share * total;
}

bool first_incumbent_is_best(const Note& note) {
  return std::ranges::all_of(note.records, [&](const Record& record) {
    const double first = record.before < infinity ? record.before : record.found;
    return first == infinity || Gap{}.closed(first, note.search.best);
  });
}

}  // namespace

std::string HeuristicsLearner::label(Form form) const {
  std::string label = form.by_node ? "by node" : "by family";
  if (form.keenness != 0) label += form.keenness > 0 ? ", keener" : ", leaner";
  return round_ > 1 ? label + ", round " + std::to_string(round_) : label;
}

Candidate HeuristicsLearner::candidate(Form form, Goal goal) const {
  return {label(form), [form, goal, earlier = earlier_](Examples examples) {
            return heuristics::fit(heuristics::notes_of(examples), goal, form, earlier).to_part();
          }};
}

Candidate HeuristicsLearner::inherit(const Part& earlier, const Evidence& evidence) {
  earlier_ = heuristics::Schedule::from_part(earlier);
  Candidate updated = candidate(earlier_.form, evidence.options.goal);
  updated.label += ", updated";
  return updated;
}

std::optional<Collection> HeuristicsLearner::collect(const Evidence& evidence) {
  if (has_no_hook(evidence)) return std::nullopt;
  // Before any solve has run, the engine is not known; the notes then say which it was.
  if (recorded_engines_.erase("") > 0)
    for (const Note& note : heuristics::notes_of(evidence.examples))
      for (const Record& record : note.records)
        recorded_engines_.insert(record.heuristic.substr(0, record.heuristic.find('/')));
  if ((round_ > 0 && evidence.engine.empty()) || !recorded_engines_.insert(evidence.engine).second)
    return std::nullopt;
  ++round_;
  forms_tried_ = 0;
  raced_.clear();

  // A few whole solves teach more than many beginnings, which would make every heuristic look good.
  const double affordable = collecting_share * evidence.options.budget /
                            (recording_slowdown * std::max(evidence.typical_seconds, 1e-3));
  const auto count = static_cast<int>(std::clamp(affordable, fewest_recorded, most_recorded));
  Collection collection{.helper = unchanged(heuristics::Schedule{.extra_runs = true}.to_part())};
  for (const Instance* example : evidence.examples | std::views::reverse | std::views::take(count))
    collection.instances.push_back(example);
  return collection;
}

/// The plain forms first; then the better of them, moved the way that the goal suggests, and the other way.
std::optional<Form> HeuristicsLearner::next_form(Goal goal) {
  const int turn = forms_tried_++;
  if (turn < 2) return Form{.by_node = turn == 1};
  if (turn > 3) return std::nullopt;
  const auto gain = [&](bool by_node) {
    const auto found = gains_.find(label({.by_node = by_node}));
    return found == gains_.end() ? 0 : found->second;
  };
  // If the static form won, the other was measured against it.
  const bool by_node = gain(true) > std::min(0.0, gain(false));
  return Form{(goal == Goal::primal) == (turn == 2) ? 1 : -1, by_node};
}

std::optional<Candidate> HeuristicsLearner::propose(const Evidence& evidence) {
  const auto decline = [&](const std::string& reason) {
    excuse_ = reason;
    return std::nullopt;
  };
  if (has_no_hook(evidence))
    return decline("the solves run in the " + evidence.engine +
                   " engine, whose heuristics cannot be scheduled");
  if (round_ == 0) return std::nullopt;
  const std::vector<Note> notes = heuristics::notes_of(evidence.examples);
  if (std::ranges::all_of(notes, [](const Note& note) { return note.records.empty(); }))
    return decline("no heuristic ran in the solves that were recorded");
  if (take_next_to_no_time(evidence) && std::ranges::all_of(notes, first_incumbent_is_best))
    return decline("heuristics take next to no time, and the first solution is the best");

  const Goal goal = evidence.options.goal;
  while (const std::optional<Form> form = next_form(goal)) {
    auto advice = heuristics::fit(notes, goal, *form, earlier_).to_part().fields;
    if (!advice.empty() && raced_.insert(std::move(advice)).second) return candidate(*form, goal);
  }
  return decline(raced_.empty() ? "the usual schedule of the heuristics suits these instances" : "");
}

}  // namespace dejamip
