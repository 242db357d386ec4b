#include "engines/native/primal/turns.hpp"

#include <bitset>

#include "engines/native/primal/heuristics.hpp"
#include "model/check.hpp"

namespace dejamip::native {
namespace {

/// The work of rehearsals, for each unit of the search's own.
constexpr double rehearsal_ratio = 1.5;

HeuristicNode describe(const Worker& worker, const Simplex& lp, int depth, bool at_best_bound) {
  const double objective = lp.objective();
  HeuristicNode node{.depth = depth,
                     .starts_plunge = at_best_bound,
                     .objective = objective,
                     .root_bound = worker.root_bound,
                     .bound = std::min({worker.active_bound, worker.rival_rank, objective}),
                     .incumbent = worker.best,
                     .integers = worker.goal.integers,
                     .work = worker.operations,
                     .work_at_incumbent = worker.improved_at};
  const auto [lower, upper] = lp.box();
  for (int j = 0; j < lp.problem().integers; ++j) {
    if (lower[j] == upper[j]) continue;
    ++node.unfixed;
    const double distance = std::abs(lp.value(j) - std::round(lp.value(j)));
    if (distance <= feasibility_tolerance) continue;
    ++node.fractional;
    node.fractionality += distance;
  }
  return node;
}

/// A run that had nothing to work on, or that the end of the search cut short, says nothing of the heuristic.
void note(Heuristic heuristic, const Worker& worker, HeuristicTrial trial, double operations) {
  trial.seconds = operations / operations_per_work;
  if (operations > 0 && (!worker.stop || trial.found < trial.node.incumbent))
    worker.goal.timetable.note(heuristic, trial);
}

bool run_and_note(Heuristic heuristic, Worker& worker, const Simplex& lp, double operations,
                  HeuristicTrial trial) {
  const double start = worker.operations;
  const bool won = run_heuristic(heuristic, worker, lp, operations);
  trial.found = worker.best;
  note(heuristic, worker, trial, worker.operations - start);
  return won;
}

/// Tries every heuristic of the tree on the same node and incumbent, and leaves no trace in the search.
void rehearse_all(Worker& worker, const Simplex& lp, const HeuristicNode& node, double operations) {
  if (node.fractional == 0) return;
  double spent = 0;
  for (std::size_t k = 0; k < heuristic_names.size(); ++k) {
    const auto heuristic = static_cast<Heuristic>(k);
    if (heuristic == Heuristic::first_dive) continue;
    const auto [found, cost] = worker.rehearse([&] { run_heuristic(heuristic, worker, lp, operations); });
    note(heuristic, worker, {.node = node, .found = found}, cost);
    spent += cost;
  }
  worker.next_rehearsal = worker.operations + spent / rehearsal_ratio;
}

/// Passes over the heuristics that the node does not suit. If it suits none, no turn is used up.
std::optional<Heuristic> take_turn(Worker& worker, const HeuristicNode& node) {
  const Timetable& timetable = worker.goal.timetable;
  const std::vector<Heuristic>& turns = timetable.turns();
  std::bitset<heuristic_names.size()> refused;
  for (std::size_t passed = 0; passed < turns.size(); ++passed) {
    const Heuristic heuristic = turns[(worker.heuristic_turn + worker.turns_passed + passed) % turns.size()];
    if (refused[static_cast<int>(heuristic)]) continue;
    if (const auto& suits = timetable.advice(heuristic).suits; suits && !suits(node)) {
      refused.set(static_cast<int>(heuristic));
      continue;
    }
    worker.turns_passed += passed;
    ++worker.heuristic_turn;
    return heuristic;
  }
  return std::nullopt;
}

}  // namespace

bool run_at_root(Heuristic heuristic, Worker& worker, const Simplex& lp, double operations) {
  const int rate = worker.goal.timetable.advice(heuristic).root;
  if (rate <= 0) return false;
  // Only a search of a neighbourhood has much to gain from going on for longer.
  if (heuristic == Heuristic::rins || heuristic == Heuristic::rens) operations *= std::sqrt(rate);
  return run_and_note(heuristic, worker, lp, operations,
                      {.at_root = true, .node = {.incumbent = worker.best}});
}

bool run_due_heuristic(Worker& worker, const Simplex& lp, int depth, bool at_best_bound) {
  if (!at_best_bound && worker.operations < worker.next_heuristic) return false;
  worker.next_heuristic = worker.operations + 1e6;
  const Timetable& timetable = worker.goal.timetable;
  const double budget = 10 * worker.setup_cost + 0.02 * worker.operations;
  // A node with a good bound is the better place to start from, and worth a wait.
  const double wait = (at_best_bound ? 0.2 : 0.7) * budget;
  if (timetable.wants_extra_runs() && worker.operations >= worker.next_rehearsal + (at_best_bound ? 0 : wait))
    rehearse_all(worker, lp, describe(worker, lp, depth, at_best_bound), budget);

  const double success = (4.0 + 4 * worker.heuristic_wins) / (8 + worker.heuristic_turn);
  const double share = timetable.share(worker.options.heuristic_share * std::clamp(2 * success, 0.2, 3.0) *
                                       (worker.guide.empty() ? 3 : 1));
  if (share * worker.operations - worker.tally.heuristics < wait) return false;
  const HeuristicNode node =
      timetable.looks_at_nodes() ? describe(worker, lp, depth, at_best_bound) : HeuristicNode{};
  const std::optional<Heuristic> heuristic = take_turn(worker, node);
  const bool won = heuristic && run_and_note(*heuristic, worker, lp, budget, {.node = node});
  worker.heuristic_wins += won;
  return won;
}

}  // namespace dejamip::native
