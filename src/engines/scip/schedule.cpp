#include "engines/scip/schedule.hpp"

#include <algorithm>
#include <cmath>

#include "engines/verdict.hpp"

namespace dejamip::scip {
namespace {

using Interest = HeuristicScheduler::Interest;

/// A point in the solve that SCIP does not have.
constexpr SCIP_HEURTIMING never = 1U << 30;
constexpr int rate_of_extra_runs = 4;
/// A heuristic that takes this long has run, even if it reports that it has not.
constexpr double least_seconds = 1e-3;

}  // namespace

void Schedule::Entry::allow(bool allowed) {
  // Some heuristics change their own mask at the root, and those that cannot run on the model clear it.
  const SCIP_HEURTIMING now = SCIPheurGetTimingmask(heuristic);
  if ((now & never) == 0) timing = now;
  SCIPheurSetTimingmask(heuristic, allowed ? timing : never);
}

Schedule::Schedule(SCIP* scip, const Task& task)
    : scip_(scip),
      scheduler_(*task.hooks.heuristics),
      noting_(scheduler_.interest() != Interest::none),
      looks_at_nodes_(noting_),
      node_{.incumbent = to_beat(task)},
      incumbent_(node_.incumbent) {
  if (noting_) check(SCIPsetBoolParam(scip, "timing/statistictiming", TRUE));
  for (SCIP_HEUR* heuristic : std::span(SCIPgetHeurs(scip), SCIPgetNHeurs(scip))) {
    const std::string_view name = SCIPheurGetName(heuristic);
    if (SCIPheurGetFreq(heuristic) < 0 || name == "trysol") continue;  // That one only relays solutions.
    Entry& entry = entries_.emplace_back(heuristic, scheduler_.advise(scip_engine().name, name));
    looks_at_nodes_ |= entry.advice.suits != nullptr;
    entry.allow(entry.advice.root > 0);
    quicken(heuristic,
            scheduler_.interest() == Interest::extra_runs ? rate_of_extra_runs : entry.advice.tree);
  }
}

/// Dives and neighbourhood searches also ration themselves, by a quota of the search's pivots or nodes.
void Schedule::quicken(SCIP_HEUR* heuristic, int rate) {
  const int frequency = SCIPheurGetFreq(heuristic);
  if (rate <= 1 || frequency == 0) return;
  SCIPheurSetFreq(heuristic, std::max(1, frequency / rate));
  for (const char* quota : {"/maxlpiterquot", "/nodesquot"}) {
    const std::string name = std::string("heuristics/") + SCIPheurGetName(heuristic) + quota;
    if (SCIP_PARAM* parameter = SCIPgetParam(scip_, name.c_str())) {
      const double usual = SCIPparamGetReal(parameter);
      check(SCIPchgRealParam(scip_, parameter, std::min(rate * usual, std::max(usual, 1.0))));
    }
  }
}

void Schedule::on_event(SCIP_EVENT* event) {
  const SCIP_EVENTTYPE type = SCIPeventGetType(event);
  if (type == SCIP_EVENTTYPE_BESTSOLFOUND) {
    on_incumbent(SCIPeventGetSol(event));
  } else if (type == SCIP_EVENTTYPE_NODEFOCUSED) {
    on_focus(SCIPeventGetNode(event));
  } else if (looks_at_nodes_ && node_.depth > 0 && SCIPgetLPSolstat(scip_) == SCIP_LPSOLSTAT_OPTIMAL) {
    on_lp();
  }
}

void Schedule::on_focus(SCIP_NODE* node) {
  note_runs();
  const int depth = SCIPnodeGetDepth(node);
  if (depth == 0 || node_.depth == 0) {
    for (Entry& entry : entries_) entry.allow((depth == 0 ? entry.advice.root : entry.advice.tree) > 0);
    node_.root_bound = from_scip(scip_, SCIPgetDualbound(scip_));
  }
  node_.depth = depth;
  node_.incumbent = incumbent_ = std::min(incumbent_, from_scip(scip_, SCIPgetPrimalbound(scip_)));
}

void Schedule::on_lp() {
  note_runs();
  SCIP_Real* fractions = nullptr;
  check(SCIPgetLPBranchCands(scip_, nullptr, nullptr, &fractions, &node_.fractional, nullptr, nullptr));
  node_.fractionality = 0;
  for (const double fraction : std::span(fractions, node_.fractional))
    node_.fractionality += std::min(fraction, 1 - fraction);
  node_.starts_plunge = SCIPgetPlungeDepth(scip_) == 0;
  node_.objective = SCIPretransformObj(scip_, SCIPgetLPObjval(scip_));
  node_.bound = from_scip(scip_, SCIPgetDualbound(scip_));
  node_.incumbent = incumbent_;
  node_.integers = SCIPgetNBinVars(scip_) + SCIPgetNIntVars(scip_);
  node_.unfixed = SCIPgetNPseudoBranchCands(scip_);
  node_.work = work();
  node_.work_at_incumbent = work_at_incumbent_;
  for (Entry& entry : entries_)
    if (entry.advice.tree > 0 && entry.advice.suits) entry.allow(entry.advice.suits(node_));
}

void Schedule::on_incumbent(SCIP_SOL* solution) {
  const double value = from_scip(scip_, SCIPgetSolOrigObj(scip_, solution));
  if (!(value < incumbent_) || std::isinf(value)) return;
  const SCIP_HEUR* finder =
      SCIPsolGetType(solution) == SCIP_SOLTYPE_HEUR ? SCIPsolGetHeur(solution) : nullptr;
  if (const auto entry = std::ranges::find(entries_, finder, &Entry::heuristic); entry != entries_.end()) {
    if (entry->found == infinity) entry->started_from = incumbent_;
    entry->found = value;
  }
  incumbent_ = value;
  if (SCIPgetStage(scip_) == SCIP_STAGE_SOLVING) work_at_incumbent_ = work();
}

/// SCIP keeps whatever a heuristic finds. So at a node of the tree where the incumbent has changed, a failure
/// may be the doing of another's success, and goes unnoted.
void Schedule::note_runs() {
  if (!noting_) return;
  const bool spoilt = node_.depth > 0 && incumbent_ < node_.incumbent;
  for (Entry& entry : entries_) {
    const SCIP_Longint calls = SCIPheurGetNCalls(entry.heuristic);
    const double seconds = SCIPheurGetTime(entry.heuristic);
    const bool won = entry.found < infinity;
    if (!won && calls == entry.calls && seconds < entry.seconds + least_seconds) continue;
    HeuristicTrial trial{.engine = scip_engine().name,
                         .heuristic = SCIPheurGetName(entry.heuristic),
                         .at_root = node_.depth == 0,
                         .node = node_,
                         .found = entry.found,
                         .seconds = seconds - entry.seconds};
    if (won) trial.node.incumbent = entry.started_from;
    if (won || !spoilt) scheduler_.note(trial);
    entry.calls = calls;
    entry.seconds = seconds;
    entry.found = infinity;
  }
}

double Schedule::work() const { return SCIPgetNLPIterations(scip_) + SCIPgetNTotalNodes(scip_); }

void Schedule::finish() {
  if (!noting_) return;
  note_runs();
  const double root_bound = node_.depth > 0 ? node_.root_bound : from_scip(scip_, SCIPgetDualbound(scip_));
  scheduler_.note(SearchSummary{SCIPgetSolvingTime(scip_), root_bound, incumbent_});
}

}  // namespace dejamip::scip
