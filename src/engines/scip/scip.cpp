#include <scip/scipdefplugins.h>

#include <algorithm>
#include <cmath>

#include "engines/barrier.hpp"
#include "engines/kept_squares.hpp"
#include "engines/scip/branching.hpp"
#include "engines/scip/cut_selector.hpp"
#include "engines/scip/handover.hpp"
#include "engines/scip/knobs.hpp"
#include "engines/scip/schedule.hpp"
#include "engines/scip/statistics.hpp"
#include "engines/verdict.hpp"
#include "model/ticker.hpp"

namespace dejamip::scip {
namespace {

constexpr SCIP_EVENTTYPE watched_events = SCIP_EVENTTYPE_SOLFOUND | SCIP_EVENTTYPE_NODESOLVED |
                                          SCIP_EVENTTYPE_DUALBOUNDIMPROVED | SCIP_EVENTTYPE_PRESOLVEROUND;
constexpr int highest_priority = 10'000'000;

/// The gap limits stay at zero: the event handler ends the search, once a checked solution closes the gap.
Handle configured_scip(const Task& task) {
  SCIP* scip = nullptr;
  check(SCIPcreate(&scip));
  Handle handle(scip);
  SCIPsetMessagehdlrQuiet(scip, TRUE);
  check(SCIPincludeDefaultPlugins(scip));
  apply(scip, task.settings);
  check(SCIPsetIntParam(scip, "display/verblevel", 0));
  check(SCIPsetBoolParam(scip, "misc/catchctrlc", FALSE));
  check(SCIPsetIntParam(scip, "randomization/randomseedshift", static_cast<int>(task.seed % 1'000'000)));
  if (task.strict) check(SCIPsetRealParam(scip, "numerics/feastol", 1e-9));
  if (task.limits.nodes != unlimited)
    check(SCIPsetLongintParam(scip, "limits/totalnodes", task.limits.nodes));
  if (task.limits.memory_bytes != unlimited)
    check(SCIPsetRealParam(scip, "limits/memory", std::ldexp(task.limits.memory_bytes, -20)));
  return handle;
}

Stop stop_of(SCIP_STATUS status) {
  switch (status) {
    case SCIP_STATUS_OPTIMAL:
    case SCIP_STATUS_INFEASIBLE: return Stop::finished;
    case SCIP_STATUS_UNBOUNDED:
    case SCIP_STATUS_INFORUNBD: return Stop::unbounded_or_empty;
    case SCIP_STATUS_MEMLIMIT: return Stop::memory;
    case SCIP_STATUS_UNKNOWN: return Stop::gave_up;
    default: return Stop::limit;
  }
}

/// One run of SCIP, which trades solutions with the task's incumbents through plugins.
class Search {
 public:
  explicit Search(const Task& task)
      : task_(task),
        handle_(configured_scip(task)),
        scip_(handle_.get()),
        problem_(scip_, task.model),
        handover_(scip_, problem_, task) {}

  Outcome run() {
    if (task_.hooks.heuristics) include_schedule();  // First, so that it has no say over our own plugin.
    include_plugins();
    if (task_.settings == kept_squares()) keep_squares();
    if (task_.hooks.cut_selection) include_cut_selector();
    if (const auto best = task_.incumbents.best()) {
      SCIP_SOL* start = problem_.solution(best->x);
      SCIP_Bool stored = FALSE;
      check(SCIPaddSolFree(scip_, &start, &stored));
    }
    if (task_.cutoff < task_.incumbents.objective()) set_cutoff(task_.cutoff);
    check(SCIPtransformProb(scip_));
    check(SCIPcatchEvent(scip_, watched_events, events_, nullptr, nullptr));
    if (schedule_) check(SCIPcatchEvent(scip_, Schedule::events, schedule_events_, nullptr, nullptr));
    const SCIP_RETCODE code = solve();
    // Clearing the tree raises events too, with bounds that nothing has proven.
    check(SCIPdropEvent(scip_, watched_events, events_, nullptr, -1));
    if (schedule_) check(SCIPdropEvent(scip_, Schedule::events, schedule_events_, nullptr, -1));
    barrier_.rethrow();
    if (schedule_ && code == SCIP_OKAY) schedule_->finish();
    if (code == SCIP_OKAY) return judge(task_, claim());
    return {.stop = code == SCIP_NOMEMORY ? Stop::memory : Stop::gave_up, .bound = bound_};
  }

 private:
  /// An exception interrupts the solve. An error code would leave SCIP unable to free itself.
  static SCIP_RETCODE call(void* data, std::invocable<Search&> auto body) {
    auto& search = *static_cast<Search*>(data);
    if (!search.barrier_.run([&] { body(search); })) search.interrupt();
    return SCIP_OKAY;
  }

  void interrupt() {
    const SCIP_STAGE stage = SCIPgetStage(scip_);
    if (stage == SCIP_STAGE_PRESOLVING || stage == SCIP_STAGE_SOLVING)
      static_cast<void>(SCIPinterruptSolve(scip_));
  }

  /// The handler has no copy callback, so no sub-SCIP gets it.
  void include_schedule() {
    schedule_.emplace(scip_, task_);
    const auto on_event = [](SCIP*, SCIP_EVENTHDLR* plugin, SCIP_EVENT* event, SCIP_EVENTDATA*) {
      return call(SCIPeventhdlrGetData(plugin), [&](Search& search) { search.schedule_->on_event(event); });
    };
    check(SCIPincludeEventhdlrBasic(scip_, &schedule_events_, "schedule", "switches heuristics", on_event,
                                    reinterpret_cast<SCIP_EVENTHDLRDATA*>(this)));
  }

  void keep_squares() {
    for (const QuadraticTerm& term : task_.model.quadratic_cost) {
      check(SCIPmarkDoNotAggrVar(scip_, problem_.columns()[term.first]));
      check(SCIPmarkDoNotMultaggrVar(scip_, problem_.columns()[term.first]));
    }
    check(SCIPsetIntParam(scip_, "presolving/milp/maxrounds", 0));
  }

  /// Below the root, SCIP's own selector runs.
  void include_cut_selector() {
    cut_selector_.emplace(scip_, *task_.hooks.cut_selection);
    const auto on_cuts = [](SCIP*, SCIP_CUTSEL* plugin, SCIP_ROW** cuts, int count, SCIP_ROW**, int,
                            SCIP_Bool root, int most, int* selected, SCIP_RESULT* result) {
      *result = SCIP_DIDNOTFIND;
      return call(SCIPcutselGetData(plugin), [&](Search& search) {
        if (!root) return;
        *selected = search.cut_selector_->select(std::span(cuts, count), most);
        *result = SCIP_SUCCESS;
      });
    };
    check(SCIPincludeCutselBasic(scip_, nullptr, "advised", "follows advice", highest_priority, on_cuts,
                                 reinterpret_cast<SCIP_CUTSELDATA*>(this)));
  }

  void include_plugins() {
    const auto on_event = [](SCIP*, SCIP_EVENTHDLR* plugin, SCIP_EVENT* event, SCIP_EVENTDATA*) {
      return call(SCIPeventhdlrGetData(plugin), [&](Search& search) { search.on_event(event); });
    };
    check(SCIPincludeEventhdlrBasic(scip_, &events_, "report", "reports solutions and bounds", on_event,
                                    reinterpret_cast<SCIP_EVENTHDLRDATA*>(this)));

    const auto on_node = [](SCIP*, SCIP_HEUR* plugin, SCIP_HEURTIMING, SCIP_Bool, SCIP_RESULT* result) {
      *result = SCIP_DIDNOTRUN;
      return call(SCIPheurGetData(plugin), [&](Search& search) { *result = search.take_advice(); });
    };
    SCIP_HEUR* heuristic = nullptr;
    check(SCIPincludeHeurBasic(scip_, &heuristic, "shared", "takes solutions from outside", '<',
                               highest_priority, 1, 0, -1,
                               SCIP_HEURTIMING_BEFORENODE | SCIP_HEURTIMING_DURINGLPLOOP, FALSE, on_node,
                               reinterpret_cast<SCIP_HEURDATA*>(this)));
    if (task_.hooks.branching) branching_.emplace(scip_, problem_, *task_.hooks.branching);
    if (!handover_.enabled() && !branching_) return;

    // It has no copy callback, so sub-SCIPs keep SCIP's own rule.
    const auto on_branch = [](SCIP*, SCIP_BRANCHRULE* plugin, SCIP_Bool, SCIP_RESULT* result) {
      *result = SCIP_DIDNOTRUN;
      return call(SCIPbranchruleGetData(plugin), [&](Search& search) { *result = search.branch(); });
    };
    SCIP_BRANCHRULE* rule = nullptr;
    check(SCIPincludeBranchruleBasic(scip_, &rule, "advised", "finishes small subtrees, and follows advice",
                                     highest_priority, -1, 1, reinterpret_cast<SCIP_BRANCHRULEDATA*>(this)));
    check(SCIPsetBranchruleExecLp(scip_, rule, on_branch));
  }

  SCIP_RESULT branch() {
    if (handover_.enabled() && handover_.finish_node()) return SCIP_CUTOFF;
    return branching_ ? branching_->branch() : SCIP_DIDNOTRUN;
  }

  SCIP_RETCODE solve() {
    const Deadline& deadline = task_.limits.deadline;
    check(SCIPsetRealParam(scip_, "limits/time", std::min(deadline.remaining(), SCIPinfinity(scip_))));
    // No event arrives during a long LP. This call only raises flags, which SoPlex and SCIP poll.
    const std::jthread watch = start_ticker([&] {
      if (deadline.stopped()) static_cast<void>(SCIPinterruptLP(scip_, TRUE));
    });
    return SCIPsolve(scip_);
  }

  void on_event(SCIP_EVENT* event) {
    if (branching_ && SCIPeventGetType(event) == SCIP_EVENTTYPE_NODEBRANCHED) branching_->on_branched();
    if (cut_selector_ && (SCIPeventGetType(event) & SCIP_EVENTTYPE_NODESOLVED) != 0)
      cut_selector_->report_fates();
    if (SCIPeventGetType(event) & SCIP_EVENTTYPE_SOLFOUND) {
      offer(SCIPeventGetSol(event));
    } else if (SCIPgetStage(scip_) == SCIP_STAGE_SOLVING && !SCIPisInRestart(scip_)) {
      // An infinite bound is left to the final status, which tells an empty model from an unbounded one.
      if (const double bound = proven_bound(); std::isfinite(bound)) bound_ = bound;
      report();
    } else if (SCIPeventGetType(event) & SCIP_EVENTTYPE_PRESOLVEROUND) {
      report();
    }
    if (task_.limits.deadline.stopped() || task_.limits.gap.closed(to_beat(task_), bound_)) interrupt();
  }

  void report() const {
    if (task_.hooks.on_progress) task_.hooks.on_progress({bound_, SCIPgetNTotalNodes(scip_)});
  }

  void offer(SCIP_SOL* solution) {
    const double objective = from_scip(scip_, SCIPgetSolOrigObj(scip_, solution));
    if (std::isfinite(objective) && task_.incumbents.has_room_for(objective))
      task_.incumbents.offer(problem_.point(solution));
  }

  SCIP_RESULT take_advice() {
    if (!observations_) observations_ = write_pseudocosts(scip_, problem_, task_.hooks.pseudocosts);
    report();  // Rounds of cuts that do not move the bound raise no event.
    const double shared = task_.incumbents.objective();
    if (shared >= std::min(cutoff_, taken_) || !SCIPisRelLT(scip_, shared, SCIPgetPrimalbound(scip_)))
      return SCIP_DIDNOTRUN;
    const auto best = task_.incumbents.best();
    taken_ = best->objective;
    ++taken_count_;
    SCIP_SOL* solution = problem_.solution(best->x);
    SCIP_Bool stored = FALSE;
    check(SCIPtrySolFree(scip_, &solution, FALSE, FALSE, TRUE, TRUE, TRUE, &stored));
    if (stored) return SCIP_FOUNDSOL;
    set_cutoff(best->objective);  // SCIP's check is not quite ours, but the value holds.
    return SCIP_DIDNOTFIND;
  }

  void set_cutoff(double value) {
    check(SCIPsetObjlimit(scip_, value));
    cutoff_ = value;
  }

  /// Under a cutoff, SCIP's "infeasible" means only that nothing is better.
  [[nodiscard]] double proven_bound() const {
    return std::min({from_scip(scip_, SCIPgetDualbound(scip_)), cutoff_, handover_.bound()});
  }

  /// Offers SCIP's best solution and returns it. Presolving may have put columns without cost at infinity.
  std::vector<double> offer_best() {
    SCIP_SOL* best = SCIPgetBestSol(scip_);
    if (!best) return {};
    std::vector<double> x = problem_.point(best);
    if (std::ranges::any_of(x, [](double value) { return std::isinf(value); })) {
      SCIP_SOL* finite = nullptr;
      SCIP_Bool same_objective = FALSE;
      check(SCIPcreateFiniteSolCopy(scip_, &finite, best, &same_objective));
      if (!finite) return x;
      x = problem_.point(finite);
      check(SCIPfreeSol(scip_, &finite));
    }
    if (task_.incumbents.has_room_for(task_.model.objective(x))) task_.incumbents.offer(x);
    return x;
  }

  Outcome claim() {
    Outcome outcome{.stop = stop_of(SCIPgetStatus(scip_)),
                    .nodes = SCIPgetNTotalNodes(scip_),
                    .explored = explored_share(scip_),
                    .seconds = seconds_by_phase(scip_),
                    .pseudocosts = read_pseudocosts(scip_, problem_),
                    .counts = {{"incumbents taken", taken_count_},
                               {"pseudocosts taken", observations_.value_or(0)},
                               {"advised branchings", branching_ ? branching_->count() : 0},
                               {"restarts", std::max(0, SCIPgetNRuns(scip_) - 1)}}};
    handover_.add_to(outcome);
    if (outcome.stop == Stop::unbounded_or_empty) return outcome;
    outcome.disputed = offer_best();
    outcome.bound = std::max(bound_, proven_bound());
    return outcome;
  }

  const Task& task_;
  Handle handle_;
  SCIP* scip_;
  Problem problem_;
  Handover handover_;
  ExceptionBarrier barrier_;
  std::optional<Schedule> schedule_;
  std::optional<Branching> branching_;
  std::optional<CutSelector> cut_selector_;
  SCIP_EVENTHDLR *events_ = nullptr, *schedule_events_ = nullptr;
  double bound_ = -infinity, cutoff_ = infinity, taken_ = infinity;
  std::int64_t taken_count_ = 0;
  std::optional<std::int64_t> observations_;  ///< Made from the hook's pseudocosts, at the first node.
};

Outcome run(const Task& task) {
  if (auto settled = settle_at_sight(task)) return *std::move(settled);
  return Search(task).run();
}

}  // namespace
}  // namespace dejamip::scip

const dejamip::Engine& dejamip::scip_engine() {
  static const Engine engine{"scip", [](const Model&) { return true; }, scip::run, scip::knobs(),
                             scip::presets()};
  return engine;
}
