#include "solve/solve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engines/rays.hpp"
#include "model/check.hpp"
#include "model/resident.hpp"
#include "model/ticker.hpp"
#include "solve/decomposing/hedged_search.hpp"
#include "solve/learned_cuts.hpp"
#include "solve/monitor.hpp"
#include "solve/planning.hpp"
#include "solve/primal/advice.hpp"
#include "solve/primal/cost_fixing.hpp"
#include "solve/primal/improving_search.hpp"
#include "solve/primal/lazy_search.hpp"
#include "solve/quadratic/reformulated_search.hpp"
#include "solve/repair.hpp"
#include "solve/search.hpp"
#include "solve/validate.hpp"

namespace dejamip {
namespace {

constexpr double steps_per_neighbourhood = 5;

void validate(const SolveOptions& options, const Model& model) {
  if (!(options.gap >= 0 && options.gap <= 1)) throw InputError("the gap must be between 0 and 1");
  if (options.threads < 1 || options.pool < 1 || options.memory_bytes < 1)
    throw InputError("the thread count, the pool size and the memory limit must be positive");
  if (options.engine != "auto") static_cast<void>(find_engine(options.engine));
  for (const std::vector<double>& start : options.starts)
    if (start.size() != model.column_count())
      throw InputError(
          fmt::format("a start has {} values for {} columns", start.size(), model.column_count()));
}

void follow_user_starts(const Model& model, const Task& task, WorkingModel& working,
                        const SolveOptions& options, Result& result) {
  AdviceFollower follower(task, working);
  for (const std::vector<double>& start : options.starts) {
    const Violation violation = worst_violation(model, start);
    const bool used = follower.try_start(start) || follower.mend_start(start);
    if (!violation.acceptable() && !(options.relax && used))
      result.warnings.push_back(fmt::format("the start is infeasible ({}) and {}", violation.describe(model),
                                            used ? "was repaired" : "could not be repaired"));
  }
  for (const std::vector<Entry>& values : options.partial_starts) {
    Neighbourhood around;
    for (const auto& [column, value] : values)
      around.ranges.push_back({column, std::round(value), std::round(value)});
    follower.search(around);
    if (task.incumbents.objective() == infinity)
      result.warnings.emplace_back("a partial start could not be completed");
  }
}

/// Returns the dive's guess at a solution, if there is one.
std::vector<double> follow_advice(const Task& task, WorkingModel& working, const SourcedPlan& sourced) {
  const PrimalHooks& hooks = sourced.plan.primal;
  AdviceFollower follower(task, working);
  const auto book = [&](const std::shared_ptr<Meter>& meter, const auto& step) {
    const Metered metered(meter);
    if (!follower.exhausted()) step();
  };
  for (std::size_t k = 0; k < hooks.starts.size(); ++k)
    book(sourced.start_meters[k], [&] { follower.try_start(hooks.starts[k]); });
  std::vector<double> expected = follower.dive(hooks.diver);
  // A search that leads the solve makes better use of the time than one long sub-MIP would.
  const double work =
      hooks.improvement.share > 0.5 ? steps_per_neighbourhood * hooks.improvement.work : infinity;
  for (std::size_t k = 0; k < hooks.neighbourhoods.size(); ++k) {
    const double before = task.incumbents.objective();
    book(sourced.neighbourhood_meters[k], [&] { follower.search(hooks.neighbourhoods[k], work); });
    // The dives have searched much the same ground, so after them these must keep gaining.
    if (hooks.diver.propose && task.limits.gap.closed(before, task.incumbents.objective())) break;
  }
  // Mending costs about as much as a root node, so it is the last resort, and for the best start alone.
  if (!hooks.starts.empty() && task.incumbents.objective() == infinity)
    book(sourced.start_meters[0], [&] { follower.mend_start(hooks.starts[0]); });
  return expected;
}

Search on_engines(const Task& task, const Plan& plan) {
  return fall_back(task, plan.engine == "auto" ? run_auto(task) : run_chosen(find_engine(plan.engine), task));
}

Search search_as_planned(const Task& task, WorkingModel& working, const SourcedPlan& sourced, int pool) {
  const Plan& plan = sourced.plan;
  const std::vector<cuts::Cut> learned = derive_learned_cuts(
      task.model, plan.cutters, task.limits.deadline.within(task.limits.deadline.remaining() / 4));
  const Searcher ordinary = [&](const Task& part) {
    // Where advice has left a relaxation and a good solution, the engine need not start from the whole model.
    const Relaxation relaxation = working.relaxation(Deadline(0));
    std::optional<Model> tighter =
        relaxation.known()
            ? fixed_by_reduced_costs(part.model, task.model, relaxation.duals, task.incumbents.objective())
            : std::nullopt;
    if (!learned.empty()) tighter = with_cuts(tighter.value_or(part.model), learned);
    const Task rest = with_model(part, tighter ? *tighter : part.model, part.incumbents);
    return on_engines(rest, plan);
  };
  // Reduced-cost fixing would make equal blocks unequal.
  const Searcher engines = [&](const Task& part) {
    if (plan.formulation != quadratic::Formulation::given && !part.model.quadratic_cost.empty())
      return search_reformulated(part, *plan.formulation,
                                 [&](const Task& linear) { return on_engines(linear, plan); });
    if (!plan.decomposing) return search_with_trials(part, ordinary);
    if (*plan.decomposing == 0) return ordinary(part);
    if (plan.engine == decomposition_engine().name)
      return fall_back(part, run_on(decomposition_engine(), part));
    return search_decomposed(part, *plan.decomposing, ordinary);
  };
  const std::vector<double> expected = follow_advice(task, working, sourced);
  if (plan.primal.lazy.screened) {
    const Metered metered(plan.primal.lazy.meter);
    static_cast<void>(working.relaxation(task.limits.deadline.within(task.limits.deadline.remaining() / 3)));
  }
  Search search =
      search_and_improve(task, working, plan.primal.improvement, expected,
                         [&](const Task& whole) { return search_lazily(whole, working, engines, pool); });
  search.outcome.counts["learned cuts"] = std::ssize(learned);
  return search;
}

/// With an improving ray, a model is unbounded if it has any solution, and else infeasible. Leaves the search
/// at `unbounded_or_empty` only in the first case.
void settle_ray(const Task& task, Search& search) {
  if (task.incumbents.objective() < infinity) return;
  Model model = task.model;
  std::ranges::fill(model.cost, 0);
  model.quadratic_cost.clear();
  Incumbents found(model, 1, repair_by_completing(model, task.limits.deadline));
  const Task any_point{.model = model, .incumbents = found, .limits = task.limits, .seed = task.seed};
  const Outcome outcome = fall_back(any_point, run_on(scip_engine(), any_point)).outcome;
  search.outcome.nodes += outcome.nodes;
  if (found.best()) return;
  search.outcome.stop = outcome.stop == Stop::unbounded_or_empty ? Stop::gave_up : outcome.stop;
  search.outcome.bound = outcome.stop == Stop::finished ? infinity : -infinity;
}

Status status_of(const Task& task, const Outcome& outcome, const SolveOptions& options, bool out_of_memory) {
  const double objective = task.incumbents.objective();
  if (outcome.stop == Stop::unbounded_or_empty) return Status::unbounded;
  if (task.limits.gap.closed(objective, outcome.bound)) return Status::optimal;
  if (outcome.bound == infinity) return Status::infeasible;
  if (options.deadline.stopped()) return Status::interrupted;
  if (out_of_memory || outcome.stop == Stop::memory) return Status::memory_limit;
  return outcome.stop == Stop::limit || options.deadline.expired() ? Status::time_limit : Status::interrupted;
}

void report_values(const Task& task, double bound, UserObjective to_user, Result& result) {
  if (result.status == Status::unbounded) {
    result.trace.clear();
    return;
  }
  for (Incumbents::Solution& solution : task.incumbents.all())
    result.solutions.push_back(std::move(solution.x));
  if (!result.solutions.empty()) result.objective = to_user(task.incumbents.objective());
  if (std::isfinite(bound)) result.bound = to_user(bound);
  if (result.objective && result.bound) result.gap = relative_gap(*result.objective, *result.bound);
}

}  // namespace

Solved solve(const Model& model, const SolveOptions& options, const Policy& policy,
             std::span<const Technique> techniques) {
  validate(model);
  validate(options, model);
  Result result;
  const SourcedPlan sourced = make_plan(model, options, policy, techniques, result);
  const Plan& plan = sourced.plan;
  const UserObjective to_user(model);
  Model minimisation = minimisation_of(model, result.warnings);
  if (options.relax) minimisation = relaxation_of(std::move(minimisation));

  std::atomic<bool> out_of_memory = false;
  std::jthread memory_watch;
  if (options.memory_bytes != unlimited)
    memory_watch = start_ticker([&] {
      if (resident_bytes() > options.memory_bytes) out_of_memory = true;
    });
  const Deadline deadline = options.deadline.or_when(out_of_memory);

  Monitor monitor(options, to_user);
  WorkingModel working(minimisation, plan.primal.lazy);
  Incumbents incumbents(
      minimisation, options.pool, [&](std::span<const double> x) { return working.complete(x, deadline); },
      [&](const Incumbents::Solution& best) { monitor.on_incumbent(best.objective); });
  const auto on_progress = [&](const Progress& progress) {
    monitor.on_progress(progress);
    if (plan.hooks.on_progress) plan.hooks.on_progress(progress);
  };
  Task task{.model = minimisation,
            .incumbents = incumbents,
            .limits = {.deadline = deadline,
                       .gap = {.relative = options.gap, .offset = to_user.sign * model.offset},
                       .memory_bytes = options.memory_bytes},
            .settings = plan.settings,
            .hooks = plan.hooks,
            .cutoff = options.cutoff - to_user.sign * model.offset,
            .threads = options.threads,
            .deterministic = options.deterministic,
            .seed = options.seed};
  task.hooks.on_progress = on_progress;
  if (task.hooks.pseudocosts.size() != model.column_count()) task.hooks.pseudocosts.clear();

  std::size_t logged_warnings = 0;
  const auto log_warnings = [&] {
    for (; options.log && logged_warnings < result.warnings.size(); ++logged_warnings)
      options.log("warning: " + result.warnings[logged_warnings]);
  };
  // Presolve may give an unbounded model an optimum, so no engine gets one that only the lazy rows bound.
  if (const auto light = working.current();
      light.get() != &minimisation && may_have_improving_ray(plain_task(task, *light)))
    working.admit_all();
  follow_user_starts(model, task, working, options, result);
  log_warnings();
  // The short solves that training records may never get to ask for it.
  Relaxation relaxation;
  if (options.recording) relaxation = working.relaxation(deadline.within(deadline.remaining() / 2));
  Search search = search_as_planned(task, working, sourced, options.pool);
  if (search.outcome.stop == Stop::unbounded_or_empty) settle_ray(task, search);

  result.warnings.insert(result.warnings.end(), search.warnings.begin(), search.warnings.end());
  if (search.outcome.stop == Stop::gave_up)
    result.warnings.emplace_back("no engine could finish this model, probably because of its scaling");
  result.status = status_of(task, search.outcome, options, out_of_memory);
  result.trace = monitor.finish({search.outcome.bound, search.outcome.nodes});
  report_values(task, search.outcome.bound, to_user, result);
  result.nodes = search.outcome.nodes;
  result.engine = search.engine->name;
  log_warnings();
  for (std::size_t k = 0; k < result.parts.size(); ++k)
    result.parts[k] = {result.parts[k].name, sourced.meters[k]->calls, sourced.meters[k]->seconds};
  result.seconds = options.deadline.elapsed();
  Solved solved{std::move(result), std::move(search.outcome), std::move(relaxation)};
  if (options.recording)
    solved.binding_rows = working.binding_rows(incumbents.best().value_or(Incumbents::Solution{}).x);
  for (const auto& recorder : plan.recorders) solved.notes.push_back(recorder());
  return solved;
}

}  // namespace dejamip
