#include <nlohmann/json.hpp>

#include "report/benchmark.hpp"

namespace dejamip {

// An infinite number is written as null, which is what stands for "there is none".
std::string to_json(const Benchmark& benchmark) {
  using Json = nlohmann::ordered_json;
  Json report = {{"time_limit", benchmark.time_limit},
                 {"gap", benchmark.conditions.gap},
                 {"threads", benchmark.conditions.threads},
                 {"solvers", Json::object()},
                 {"speedups", Json::object()},
                 {"disagreements", disagreements(benchmark)},
                 {"instances", Json::array()}};
  for (const Solver& solver : benchmark.solvers) {
    const Totals total = totals(benchmark, solver);
    report["solvers"][solver.name] = {{"note", solver.note},
                                      {"solved", total.solved},
                                      {"seconds", total.seconds},
                                      {"primal_integral", total.primal_integral},
                                      {"final_gap", total.final_gap.value_or(infinity)}};
  }
  for (const SpeedUp& speed_up : speed_ups(benchmark))
    report["speedups"][speed_up.baseline] = {{"solver", speed_up.solver->name},
                                             {"speedup", speed_up.factor},
                                             {"worst_slowdown", speed_up.worst_ratio},
                                             {"worst_instance", speed_up.worst_instance}};
  for (int i = 0; i < benchmark.instances.size(); ++i) {
    Json runs;
    for (const Solver& solver : benchmark.solvers) {
      const Run& run = solver.runs[i];
      const double sign = run.maximize ? -1 : 1;
      runs[solver.name] = {{"status", run.outcome()},
                           {"seconds", run.seconds},
                           {"objective", sign * run.objective},
                           {"bound", sign * run.bound},
                           {"gap", run.gap},
                           {"primal_integral", benchmark.primal_integral(run, i)},
                           {"nodes", run.nodes},
                           {"engine", run.engine}};
    }
    report["instances"].push_back({{"name", benchmark.instances[i]}, {"runs", runs}});
  }
  return report.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace dejamip
