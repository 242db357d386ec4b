// The native engine from the top: presolve, root, restarts and tree.
#include "engines/native/native.hpp"

#include "engines/native/root.hpp"
#include "engines/native/tree/tree.hpp"
#include "engines/verdict.hpp"

namespace dejamip {
namespace native {
namespace {

constexpr int most_restarts = 3;
constexpr std::int64_t largest_arena_bytes = std::int64_t{2} << 30;
constexpr std::array<const char*, event_count> event_names{
    "pivots",       "shrinks",        "jumps", "strong probes", "propagations",
    "cost fixings", "hand-overs",     "cuts",  "restarts",      "roundings",
    "dives",        "local searches", "rins",  "rens",          "advised branchings"};

void take_advice(Worker& worker) {
  const auto& advice = worker.goal.task.hooks.pseudocosts;
  if (advice.size() != worker.goal.task.model.column_count()) return;
  const std::vector<int>& origin = worker.goal.stage.origin;
  const auto take = [&](int j, bool up, double gain, double count) {
    if (gain >= 0 && count > 0 && std::isfinite(gain * count)) worker.pseudocosts.observe(j, up, gain, count);
  };
  for (int j = 0; j < origin.size(); ++j) {
    take(j, false, advice[origin[j]].down, advice[origin[j]].down_count);
    take(j, true, advice[origin[j]].up, advice[origin[j]].up_count);
  }
}

std::vector<Pseudocost> learned_pseudocosts(const Worker& worker) {
  std::vector<Pseudocost> result(worker.goal.task.model.column_count());
  const Pseudocosts& learned = worker.pseudocosts;
  for (int j = 0; const int origin : worker.goal.stage.origin) {
    result[origin] = {learned.gain(j, false), learned.gain(j, true), learned.count(j, false),
                      learned.count(j, true)};
    ++j;
  }
  return result;
}

/// One solve, through all its restarts.
class Run {
 public:
  Run(const Task& task, const Options& options) : task_(task), options_(options) {}

  Outcome finish() {
    std::optional<Stage> stage = first_stage(task_.model);
    while (stage) {
      const double start = clock();
      const Presolve level = presolve_level(options_.presolve, stage->model);
      if (level != Presolve::off) operations_ += 3e5 + 1500.0 * stage->model.rows.nonzeros();
      stage = presolved(std::move(*stage), level, task_.limits.deadline);
      if (stage) stage = arranged(std::move(*stage));
      outcome_.seconds[Phase::presolve] += clock() - start;
      if (stage) {
        stage = search(*stage);
      } else {
        outcome_.stop = Stop::finished;
        outcome_.bound = cut_off_bound_;
      }
    }
    const double best = task_.incumbents.objective();
    if (outcome_.stop == Stop::finished) {
      outcome_.explored = 1;
      if (best <= task_.cutoff && best < infinity)
        outcome_.bound = std::max(outcome_.bound, best - 0.999 * task_.limits.gap.allowance(best));
    }
    outcome_.nodes = tally_.nodes;
    outcome_.work = operations_ / operations_per_work;
    for (int event = 0; event < event_count; ++event)
      outcome_.counts[event_names[event]] = tally_.events[event];
    if (const auto& scheduler = task_.hooks.heuristics;
        scheduler && scheduler->interest() != HeuristicScheduler::Interest::none)
      scheduler->note(SearchSummary{outcome_.work, root_bound_, best});
    return judge(task_, std::move(outcome_));
  }

 private:
  [[nodiscard]] double clock() const { return task_.limits.deadline.elapsed(); }

  /// Returns the stage to restart from, if any.
  std::optional<Stage> search(const Stage& stage) {
    const double start = clock();
    const Goal goal(task_, options_, stage);
    Worker worker(goal, task_.seed, std::min(largest_arena_bytes, task_.limits.memory_bytes / 2));
    worker.operation_limit = task_.limits.work * operations_per_work - operations_;
    worker.earlier_operations = operations_;
    worker.node_limit = task_.limits.nodes;
    worker.earlier_bound = cut_off_bound_;
    take_advice(worker);

    Root root(worker, root_bound_);
    const bool may_restart =
        options_.restarts && options_.presolve != Presolve::off && tally_.events[restarts] < most_restarts;
    const Root::Verdict verdict = root.solve(may_restart);
    const double root_bound = root.bound();
    if (verdict == Root::Verdict::branch) {
      search_tree(worker, root.lp(), root_bound);
    } else if (verdict == Root::Verdict::closed) {
      worker.tally.closed_bound = std::min(worker.tally.closed_bound, root_bound);
    } else {
      worker.tally.abandoned_bound = root_bound;
    }

    const double left = worker.tally.abandoned_bound;
    const bool unsearched = left < worker.cutoff;
    outcome_.stop = unsearched ? worker.stop.value_or(Stop::gave_up) : Stop::finished;
    outcome_.bound = worker.overall_bound(worker.tally, infinity);
    outcome_.explored = worker.tally.closed_weight;
    outcome_.pseudocosts = learned_pseudocosts(worker);
    book_time(worker, root.cut_operations(), clock() - start);
    tally_.add(worker.tally);
    operations_ += worker.operations;
    root_bound_ = root_bound;
    if (verdict != Root::Verdict::restart) return std::nullopt;
    ++tally_.events[restarts];
    cut_off_bound_ = std::min(cut_off_bound_, goal.round_up(worker.tally.closed_bound));
    return Stage{root.model(), stage.expand, stage.origin};
  }

  /// Shares the time out by counted operations, which spares the search a clock at every step.
  void book_time(const Worker& worker, double cuts, double seconds) {
    const double each = seconds / std::max(1.0, worker.operations);
    const Tally& tally = worker.tally;
    outcome_.seconds[Phase::cuts] += each * cuts;
    outcome_.seconds[Phase::heuristics] += each * tally.heuristics;
    outcome_.seconds[Phase::branching] += each * tally.branching;
    outcome_.seconds[Phase::tree] += each * (worker.operations - cuts - tally.heuristics - tally.branching);
  }

  const Task& task_;
  const Options& options_;
  Outcome outcome_;
  Tally tally_;
  double operations_ = 0, root_bound_ = -infinity, cut_off_bound_ = infinity;
};

}  // namespace

Outcome solve(const Task& task, const Options& options) {
  if (std::optional<Outcome> settled = settle_at_sight(task)) return std::move(*settled);
  return Run(task, options).finish();
}

}  // namespace native

const Engine& native_engine() {
  static const Engine engine{
      "native", [](const Model& model) { return model.is_plain(); },
      [](const Task& task) { return native::solve(task, native::read_options(task.settings, task.model)); },
      native::knobs(), native::presets()};
  return engine;
}

}  // namespace dejamip
