#include "engines/native/primal/heuristics.hpp"

#include "engines/native/native.hpp"
#include "engines/native/primal/local_search.hpp"
#include "engines/native/tree/search.hpp"

namespace dejamip::native {
namespace {

/// Solves the neighbourhood as a model of its own, with presolve and cuts, which a weak relaxation needs.
void solve_sub_mip(Worker& worker, const Simplex& lp, std::span<const OpenNode::Change> changes, double until) {
  Model model = lp.problem().to_model(lp.box());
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
  const Limits limits{task.limits.deadline, {task.limits.gap.relative, task.limits.gap.absolute, offset}, unlimited, task.limits.memory_bytes / 2, (until - worker.operations) / operations_per_work};
  const Outcome outcome = solve({.model = model, .incumbents = found, .limits = limits, .cutoff = worker.cutoff - offset, .seed = worker.seed++}, options);
  worker.operations += outcome.work * operations_per_work;
  if (const auto best = found.best()) worker.offer(lp.problem().lift(best->x.data()));
}

/// Searches what is left when each integer column is confined to what `range` gives for its LP value, provided
/// that this fixes enough of them to make the search much easier.
template <class Range>
void search_neighbourhood(Worker& worker, const Simplex& lp, Event event, double until, const Range& range) {
  const auto [lower, upper] = lp.box();
  std::vector<OpenNode::Change> changes;
  int open = 0, fixed = 0;
  for (int j = 0; j < lp.problem().integers; ++j) {
    if (lower[j] == upper[j]) continue;
    ++open;
    const auto [low, high] = range(lp.problem().root_column[j], lp.value(j));
    if (low > upper[j] || high < lower[j]) continue;
    changes.push_back({j, std::max(low, lower[j]), std::min(high, upper[j])});
    fixed += low == high;
  }
  if (fixed < 0.3 * open) return;
  ++worker.tally.events[event];
  const Problem& problem = lp.problem();
  const bool weak = problem.rows > problem.first_cut || problem.integers < problem.columns;
  if (weak && worker.options.presolve != Presolve::off && until - worker.operations > TUNE(REC, 1e7)) return solve_sub_mip(worker, lp, changes, until);
  // Gains among so many fixings would mislead the main search.
  Pseudocosts unspoilt = worker.pseudocosts;
  if (worker.options.diving) Search::run_errand(worker, lp, changes, {(worker.operations + until) / 2, Dive::upward});
  Search::run_errand(worker, lp, changes, {until});
  worker.pseudocosts = std::move(unspoilt);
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
      auto found = local_search(worker.goal.stage.model, start, worker.cutoff, operations / per_entry, worker.seed++);
      worker.operations += per_entry * found.operations;
      if (found.x) worker.offer(std::move(*found.x));
    }
  }
}

}  // namespace

bool run_heuristic(Heuristic heuristic, Worker& worker, const Simplex& lp, double operations) {
  if (worker.options.heuristic_share == 0 || lp.objective() >= worker.cutoff || worker.must_stop()) return false;
  const double start = worker.operations, before = worker.best;
  run(heuristic, worker, lp, operations);
  worker.tally.heuristics += worker.operations - start;
  if (TUNE(V, 0)) fprintf(stderr, "heur %d: %.2f of %.2f ms -> %g%s\n", (int)heuristic, (worker.operations - start) / 1e6, operations / 1e6, worker.best, worker.best < before ? " *" : "");
  return worker.best < before;
}

bool run_due_heuristic(Worker& worker, const Simplex& lp) {
  static constexpr std::array turns{Heuristic::rins, Heuristic::guided_dive, Heuristic::rens, Heuristic::pseudocost_dive, Heuristic::rins, Heuristic::upward_dive, Heuristic::local_search, Heuristic::lock_dive};
  const double success = (4.0 + 4 * worker.heuristic_wins) / (8 + worker.heuristic_turn);
  const double share = worker.options.heuristic_share * std::clamp(2 * success, 0.2, 3.0) * (worker.guide.empty() ? 3 : 1);
  const double credit = share * worker.operations - worker.tally.heuristics;
  const double budget = 20 * worker.setup_cost + 0.005 * worker.operations;
  if (credit < 0.2 * budget) return false;
  const bool won = run_heuristic(turns[worker.heuristic_turn++ % turns.size()], worker, lp, budget);
  worker.heuristic_wins += won;
  return won;
}

}  // namespace dejamip::native
