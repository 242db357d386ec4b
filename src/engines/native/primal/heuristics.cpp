#include "engines/native/primal/heuristics.hpp"

#include "engines/local_search.hpp"
#include "engines/native/native.hpp"
#include "engines/native/tree/search.hpp"

namespace dejamip::native {
namespace {

/// Solves a neighbourhood as a model of its own, with presolve and cuts, which a weak relaxation needs.
void solve_sub_mip(Worker& worker, std::span<const OpenNode::Change> changes, double until) {
  Model model = worker.goal.stage.model;
  for (const auto& [j, lower, upper] : changes) {
    model.lower[j] = lower;
    model.upper[j] = upper;
  }
  const double offset = std::exchange(model.offset, 0);
  Options options = worker.options;
  options.rins = options.rens = options.local_search = options.restarts = false;
  options.presolve = Presolve::light;
  options.cut_rounds = std::min(options.cut_rounds, 10);
  options.reliability = 1;
  options.known_optimum.clear();
  Incumbents found(model);
  const Task& task = worker.goal.task;
  const Limits limits{task.limits.deadline,
                      {task.limits.gap.relative, task.limits.gap.absolute, offset},
                      unlimited,
                      task.limits.memory_bytes / 2,
                      (until - worker.operations) / operations_per_work};
  const Outcome outcome = solve({.model = model,
                                 .incumbents = found,
                                 .limits = limits,
                                 .cutoff = worker.cutoff - offset,
                                 .seed = worker.seed++},
                                options);
  worker.operations += outcome.work * operations_per_work;
  if (const auto best = found.best()) worker.offer(best->x);
}

/// Confines each of the first `integers` columns to what `range` gives for it. Nothing if that fixes too few
/// of them to make the search much easier.
template <class Range>
std::vector<OpenNode::Change> confine(int integers, Box box, const Range& range) {
  std::vector<OpenNode::Change> changes;
  int open = 0, fixed = 0;
  for (int j = 0; j < integers; ++j) {
    if (box.lower[j] == box.upper[j]) continue;
    ++open;
    const auto [low, high] = range(j);
    if (low > box.upper[j] || high < box.lower[j]) continue;
    changes.push_back({j, std::max(low, box.lower[j]), std::min(high, box.upper[j])});
    fixed += low == high;
  }
  if (fixed < 0.3 * open) changes.clear();
  return changes;
}

/// Searches the neighbourhood that `range` gives for each root column and its value in the LP.
template <class Range>
void search_neighbourhood(Worker& worker, const Simplex& lp, Event event, double until, const Range& range) {
  const Problem& problem = lp.problem();
  const Model& model = worker.goal.stage.model;
  const bool weak = problem.rows > problem.first_cut || problem.integers < problem.columns;
  if (weak && worker.options.presolve != Presolve::off && until - worker.operations > 1e7) {
    const std::vector<double> x = problem.lift(lp.point().data());
    const auto changes = confine(model.integer_count(), {model.lower.data(), model.upper.data()},
                                 [&](int j) { return range(j, x[j]); });
    if (changes.empty()) return;
    solve_sub_mip(worker, changes, until);
  } else {
    const auto changes = confine(problem.integers, lp.box(),
                                 [&](int j) { return range(problem.root_column[j], lp.value(j)); });
    if (changes.empty()) return;
    // Gains among so many fixings would mislead the main search.
    Pseudocosts unspoilt = worker.pseudocosts;
    if (worker.options.diving)
      Search::run_errand(worker, lp, changes, {(worker.operations + until) / 2, Dive::upward});
    Search::run_errand(worker, lp, changes, {until});
    worker.pseudocosts = std::move(unspoilt);
  }
  ++worker.tally.events[event];
}

void run(Heuristic heuristic, Worker& worker, const Simplex& lp, double operations) {
  const Options& options = worker.options;
  const double until = worker.operations + operations;
  const auto dive = [&](Dive rule) {
    if (!options.diving) return;
    ++worker.tally.events[dives];
    Search::run_errand(worker, lp, {}, {until, rule});
  };
  switch (heuristic) {
    case Heuristic::first_dive:
    case Heuristic::upward_dive: return dive(Dive::upward);
    case Heuristic::pseudocost_dive: return dive(Dive::pseudocost);
    case Heuristic::lock_dive: return dive(Dive::locks);
    case Heuristic::guided_dive:
      if (!worker.guide.empty()) dive(Dive::guided);
      return;
    case Heuristic::rins:  // Fix what the LP and the incumbent agree on (Danna, Rothberg and Le Pape 2005).
      if (!options.rins || worker.guide.empty()) return;
      return search_neighbourhood(worker, lp, rins_searches, until, [&](int j, double value) {
        const double whole = std::round(worker.guide[j]);
        return std::abs(value - whole) < 1e-6 ? std::pair(whole, whole) : std::pair(-infinity, infinity);
      });
    case Heuristic::rens:  // Search all roundings of the LP's point (Berthold 2014).
      if (!options.rens) return;
      return search_neighbourhood(worker, lp, rens_searches, until, [](int, double value) {
        return std::pair(std::floor(value + 1e-6), std::ceil(value - 1e-6));
      });
    case Heuristic::local_search: {
      if (!options.local_search) return;
      constexpr double per_entry = 3.5;
      ++worker.tally.events[local_searches];
      const std::vector<double> start = lp.problem().lift(lp.point().data());
      auto found =
          local_search(worker.goal.stage.model, start, worker.cutoff, operations / per_entry, worker.seed++);
      worker.operations += per_entry * found.operations;
      if (found.x) worker.offer(std::move(*found.x));
    }
  }
}

}  // namespace

bool run_heuristic(Heuristic heuristic, Worker& worker, const Simplex& lp, double operations) {
  if (worker.options.heuristic_share == 0 || lp.objective() >= worker.cutoff || worker.must_stop())
    return false;
  const double start = worker.operations, before = worker.best;
  run(heuristic, worker, lp, operations);
  worker.tally.heuristics += worker.operations - start;
  return worker.best < before;
}

}  // namespace dejamip::native
