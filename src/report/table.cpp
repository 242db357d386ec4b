#include <fmt/format.h>

#include <algorithm>

#include "report/benchmark.hpp"

namespace dejamip {
namespace {

constexpr int cell_width = 13;

std::string percent(double gap) { return gap < infinity ? fmt::format("{:.3g}%", 100 * gap) : "none"; }

std::string cell(const Benchmark& benchmark, const Run& run) {
  if (benchmark.solved(run)) return fmt::format("{:.3f}", run.seconds);
  if (run.finished()) return "too late";
  if (run.outcome() != to_string(Status::time_limit)) return std::string(run.outcome());
  return run.objective < infinity ? "gap " + percent(run.gap) : "no solution";
}

std::string sentence(const Benchmark& benchmark, const SpeedUp& speed_up) {
  const int count = benchmark.instances.size();
  const bool ours_all = totals(benchmark, benchmark.solvers.front()).solved == count;
  const bool theirs_all = totals(benchmark, *speed_up.solver).solved == count;
  const std::string worst =
      speed_up.worst_ratio > 1
          ? fmt::format("worst slowdown {:.2f}x, on {}", speed_up.worst_ratio, speed_up.worst_instance)
          : fmt::format("no slowdown, least gain {:.2f}x", 1 / speed_up.worst_ratio);
  const std::string& name = speed_up.solver->name;
  return fmt::format("Speed-up against {}{}: {}{:.2f}x; {}\n", speed_up.baseline,
                     name == speed_up.baseline ? "" : " (" + name + ")",
                     ours_all && !theirs_all ? "at least " : "", speed_up.factor, worst);
}

}  // namespace

std::string to_table(const Benchmark& benchmark) {
  std::size_t width = std::string_view("primal integral").size();
  for (const std::string& name : benchmark.instances) width = std::max(width, name.size());
  std::string text;
  const auto row = [&](std::string_view title, const auto& cell_of) {
    text += fmt::format("{:<{}}", title, width);
    for (const Solver& solver : benchmark.solvers) text += fmt::format("{:>{}}", cell_of(solver), cell_width);
    text += '\n';
  };
  const auto total = [&](const Solver& solver) { return totals(benchmark, solver); };

  row("seconds", [](const Solver& solver) { return solver.name; });
  for (std::size_t i = 0; i < benchmark.instances.size(); ++i)
    row(benchmark.instances[i], [&](const Solver& solver) { return cell(benchmark, solver.runs[i]); });
  text += std::string(width + cell_width * benchmark.solvers.size(), '-') + '\n';
  row("mean", [&](const Solver& solver) { return fmt::format("{:.3f}", total(solver).seconds); });
  row("solved",
      [&](const Solver& solver) { return fmt::format("{}/{}", total(solver).solved, solver.runs.size()); });
  if (std::ranges::any_of(benchmark.solvers,
                          [&](const Solver& solver) { return total(solver).final_gap.has_value(); })) {
    row("primal integral",
        [&](const Solver& solver) { return fmt::format("{:.3g}", total(solver).primal_integral); });
    row("final gap", [&](const Solver& solver) {
      const std::optional<double> gap = total(solver).final_gap;
      return gap ? percent(*gap) : "-";
    });
  }

  text +=
      fmt::format("\nMeans are geometric, shifted by 0.1 s; an unfinished run counts as the limit of {} s.\n",
                  benchmark.time_limit);
  for (const Solver& solver : benchmark.solvers)
    if (!solver.note.empty()) text += fmt::format("{}: {}\n", solver.name, solver.note);
  return text + '\n' + verdict(benchmark);
}

std::string verdict(const Benchmark& benchmark) {
  std::string text;
  for (const SpeedUp& speed_up : speed_ups(benchmark)) text += sentence(benchmark, speed_up);
  const std::vector<std::string> quarrels = disagreements(benchmark);
  for (const std::string& quarrel : quarrels) text += fmt::format("DISAGREEMENT on {}\n", quarrel);
  return text + (quarrels.empty() ? "All objectives and bounds agree.\n" : "");
}

}  // namespace dejamip
