#include "train/work.hpp"

#include <algorithm>

#include "io/io.hpp"
#include "model/check.hpp"
#include "solve/minimisation.hpp"
#include "solve/repair.hpp"
#include "solve/solve.hpp"
#include "train/pool.hpp"

namespace dejamip {
namespace {

/// Takes from the policy an engine, its settings and starts, and nothing that the native engine would work
/// on: no neighbourhood, and no start that needs more than its continuous columns worked out anew.
void set_up_peer(const Model& model, const Policy& policy, std::span<const Technique> techniques,
                 SolveOptions& options) {
  Plan plan{.engine = std::string(scip_engine().name)};
  for (const Part& part : policy.parts) {
    const auto technique = std::ranges::find(techniques, part.name, &Technique::name);
    if (technique != techniques.end()) technique->apply(part, model, plan);
  }
  options.engine = plan.engine;
  options.settings = plan.settings;
  options.formulation = quadratic::Formulation::given;
  for (std::vector<double>& start : plan.primal.starts) {
    round_integers(model, start);
    if (!worst_violation(model, start).acceptable()) {
      std::vector<std::string> warnings;
      start = complete(minimisation_of(model, warnings), start, options.deadline).value_or(start);
    }
    if (worst_violation(model, start).acceptable()) options.starts.push_back(std::move(start));
  }
}

Run to_run(Solved solved, const Model& model) {
  const bool maximize = model.maximize;
  Result& result = solved.result;
  const double sign = maximize ? -1 : 1;
  Run run{.status = result.status,
          .maximize = maximize,
          .gap = result.gap.value_or(infinity),
          .explored = solved.search.explored,
          .nodes = result.nodes,
          .engine = result.engine,
          .phase_seconds = solved.search.seconds,
          .pseudocosts = std::move(solved.search.pseudocosts),
          .relaxation = std::move(solved.relaxation),
          .binding_rows = std::move(solved.binding_rows)};
  run.pool = pooled_forms(model, result.solutions);
  if (!solved.notes.empty()) run.notes = Policy{.parts = std::move(solved.notes)}.encode();
  if (result.objective) run.objective = sign * *result.objective;
  if (result.bound) run.bound = sign * *result.bound;
  if (result.status == Status::infeasible) run.bound = infinity;
  if (result.status == Status::unbounded) run.objective = -infinity;
  for (const TracePoint& point : result.trace) run.trace.emplace_back(point.seconds, sign * point.objective);
  if (!result.solutions.empty()) run.solution = std::move(result.solutions.front());
  return run;
}

}  // namespace

Run run_job(const Job& job, std::span<const Technique> techniques) {
  const Conditions& conditions = job.conditions;
  SolveOptions options{.deadline = Deadline(job.cap),
                       .gap = conditions.gap,
                       .threads = conditions.threads,
                       .seed = conditions.seed,
                       .memory_bytes = conditions.memory_bytes,
                       .engine = conditions.engine,
                       .settings = conditions.settings,
                       .cutoff = job.cutoff};
  Policy policy = job.policy.empty() ? Policy{} : Policy::decode(job.policy, "the job's policy");
  const Model model = read_model(job.file);
  if (conditions.peer) {
    set_up_peer(model, policy, techniques, options);
    policy = {};
  }
  options.recording = job.recording;
  if (job.recording) options.pool = pool_capacity(model.integer_count());
  return to_run(solve(model, options, policy, techniques), model);
}

}  // namespace dejamip
