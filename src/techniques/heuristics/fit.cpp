#include "techniques/heuristics/fit.hpp"

#include <algorithm>
#include <cmath>

#include "train/logistic.hpp"

namespace dejamip::heuristics {
namespace {

/// How a goal values solutions against time.
struct Prices {
  double first_solution;  ///< The worth of having any; the rest of 1 is for coming near the best.
  double sharpness;       ///< The higher, the nearer a solution must come to count.
  double break_even;      ///< The gain for each unit of cost at which a heuristic just pays.
};
/// Only a solution near the optimum shortens a proof, and time taken from the tree lengthens it.
constexpr Prices proof_prices{0.25, 2, 1}, primal_prices{0.5, 1, 0.05};

/// Rates, and the break-even points of keener forms, lie apart by this factor.
constexpr int step = 4;
/// A heuristic starts out as if it had paid twice over for this much cost, so that one that has hardly run,
/// or costs next to nothing, stays as usual.
constexpr double prior_cost = 0.05;

/// Between 0, for no solution, and 1 for the best. Distances are measured in the root's gap.
double worth(double value, const SearchSummary& search, const Prices& prices) {
  if (value == infinity) return 0;
  const double size = std::abs(search.best);
  const double root_gap = search.root_bound > -infinity ? search.best - search.root_bound : 0.01 * size;
  const double unit = std::max({root_gap, Gap{}.allowance(size), Gap{}.absolute});
  const double nearness = unit / (unit + std::max(0.0, value - search.best));
  return std::lerp(std::pow(nearness, prices.sharpness), 1.0, prices.first_solution);
}

/// If not, its time and its best value say nothing of what a proof takes.
bool got_past_the_root(const Note& note) {
  return Gap{}.closed(note.search.best, note.search.root_bound) ||
         !std::ranges::all_of(note.records, &Record::at_root);
}

void learn_weights(std::span<const Note> notes, Schedule& schedule) {
  std::map<std::string, std::vector<Labelled>> runs;
  for (const Note& note : notes)
    for (const Record& record : note.records)
      if (note.extra_runs && !record.at_root)
        runs[record.heuristic].push_back(
            {{record.features.begin(), record.features.end()}, record.success(), record.runs});
  for (const auto& [name, labelled] : runs) {
    Rule& rule = schedule.rules[name];
    fit_logistic(labelled, rule.weights, rule.weights == Weights{} ? 0 : rule.in_tree.successes);
  }
}

void add_totals(const Note& note, const Prices& prices, Schedule& schedule) {
  for (const Record& record : note.records) {
    Rule& rule = schedule.rules[record.heuristic];
    if (!record.at_root && !schedule.form.accepts(rule.weights, record.features)) continue;
    Totals& totals = record.at_root ? rule.at_root : rule.in_tree;
    totals.cost += record.seconds / note.search.seconds;
    if (!record.success()) continue;
    totals.successes += record.runs;
    totals.gain +=
        record.runs * (worth(record.found, note.search, prices) - worth(record.before, note.search, prices));
  }
}

/// In multiples of the break-even point.
double pay_off(const Totals& totals, double break_even) {
  return (totals.gain / break_even + 2 * prior_cost) / (totals.cost + prior_cost);
}

/// The largest power of `step` that the pay-off reaches.
int rate_for(double pay_off, int highest) {
  int rate = pay_off >= 1;
  while (rate > 0 && rate * step <= std::min<double>(pay_off, highest)) rate *= step;
  return rate;
}

void set_rates(Schedule& schedule, double break_even) {
  const auto engine_of = [](const std::string& name) { return name.substr(0, name.find('/')); };
  std::map<std::string, double> best;
  for (const auto& [name, rule] : schedule.rules)
    best[engine_of(name)] = std::max(best[engine_of(name)], pay_off(rule.in_tree, break_even));
  for (auto& [name, rule] : schedule.rules) {
    rule.root = rate_for(pay_off(rule.at_root, break_even), step);
    // The heuristics of a tree share a limited time, so where the best is past the highest rate, the bar
    // rises.
    const double crowding = std::max(1.0, best[engine_of(name)] / (2 * HeuristicAdvice::highest_rate));
    rule.tree = rate_for(pay_off(rule.in_tree, crowding * break_even), HeuristicAdvice::highest_rate);
  }
}

}  // namespace

std::vector<Note> notes_of(Examples examples) {
  std::vector<Note> notes;
  for (const Instance* example : examples)
    for (const Part& part : example->notes) {
      if (part.name != part_name) continue;
      Note note = Note::from_part(part);
      note.search.best = std::min(note.search.best, example->objective);
      if (note.search.seconds > 0 && note.search.best > -infinity) notes.push_back(std::move(note));
    }
  return notes;
}

Schedule fit(std::span<const Note> notes, Goal goal, Form form, const Schedule& earlier) {
  const Prices& prices = goal == Goal::proof ? proof_prices : primal_prices;
  Schedule schedule{form, earlier.rules};
  if (form.by_node) {
    learn_weights(notes, schedule);
  } else {
    for (auto& [name, rule] : schedule.rules) rule.weights = {};
  }
  for (const Note& note : notes)
    if (goal == Goal::primal || got_past_the_root(note)) add_totals(note, prices, schedule);
  set_rates(schedule, prices.break_even * std::pow(step, -form.keenness));
  return schedule;
}

}  // namespace dejamip::heuristics
