#include "report/benchmark.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "train/measures.hpp"

namespace dejamip {
namespace {

using Role = Solver::Role;

const Solver& best_finder(const Benchmark& benchmark, int instance) {
  return *std::ranges::min_element(benchmark.solvers, {},
                                   [&](const Solver& solver) { return solver.runs[instance].objective; });
}

SpeedUp against_fastest(const Benchmark& benchmark, std::string baseline, std::initializer_list<Role> roles) {
  const Solver& ours = benchmark.solvers.front();
  const Solver& rival = *std::ranges::min_element(benchmark.solvers, {}, [&](const Solver& solver) {
    const Totals total = totals(benchmark, solver);
    return std::tuple(std::ranges::count(roles, solver.role) == 0, total.seconds, total.final_gap);
  });
  SpeedUp speed_up{std::move(baseline), &rival,
                   totals(benchmark, rival).seconds / totals(benchmark, ours).seconds, 0};
  for (std::size_t i = 0; i < benchmark.instances.size(); ++i)
    if (const double ratio = benchmark.charged(ours.runs[i]) / benchmark.charged(rival.runs[i]);
        ratio > speed_up.worst_ratio) {
      speed_up.worst_ratio = ratio;
      speed_up.worst_instance = benchmark.instances[i];
    }
  return speed_up;
}

}  // namespace

double Benchmark::best_objective(int instance) const {
  return best_finder(*this, instance).runs[instance].objective;
}

double Benchmark::primal_integral(const Run& run, int instance) const {
  return dejamip::primal_integral(run, best_objective(instance), time_limit);
}

Totals totals(const Benchmark& benchmark, const Solver& solver) {
  Totals total;
  std::vector<double> seconds, integrals;
  double gaps = 0;
  for (const Run& run : solver.runs) {
    integrals.push_back(benchmark.primal_integral(run, seconds.size()));
    seconds.push_back(benchmark.charged(run));
    total.solved += benchmark.solved(run);
    if (!run.finished()) gaps += std::min(run.gap, 1.0);
  }
  total.seconds = shifted_geometric_mean(seconds);
  total.primal_integral = shifted_geometric_mean(integrals);
  if (total.solved < seconds.size()) total.final_gap = gaps / (seconds.size() - total.solved);
  return total;
}

std::vector<SpeedUp> speed_ups(const Benchmark& benchmark) {
  const auto entered = [&](Role role) {
    return std::ranges::count(benchmark.solvers, role, &Solver::role) > 0;
  };
  std::vector<SpeedUp> all;
  if (entered(Role::default_peer)) all.push_back(against_fastest(benchmark, "default", {Role::default_peer}));
  if (entered(Role::tuned_peer))
    all.push_back(against_fastest(benchmark, "tuned", {Role::default_peer, Role::tuned_peer}));
  if (entered(Role::untrained)) all.push_back(against_fastest(benchmark, "untrained", {Role::untrained}));
  return all;
}

std::vector<std::string> disagreements(const Benchmark& benchmark) {
  std::vector<std::string> sentences;
  for (int i = 0; i < benchmark.instances.size(); ++i) {
    const Solver& finder = best_finder(benchmark, i);
    const Solver& prover = *std::ranges::max_element(
        benchmark.solvers, {}, [&](const Solver& solver) { return solver.runs[i].bound; });
    const double objective = finder.runs[i].objective, bound = prover.runs[i].bound;
    const double sign = finder.runs[i].maximize ? -1 : 1;
    if (contradicts(bound, objective, benchmark.conditions.gap))
      sentences.push_back(fmt::format("{}: {} proved that nothing beats {:.10g}, yet {} has {:.10g}",
                                      benchmark.instances[i], prover.name, sign * bound, finder.name,
                                      sign * objective));
  }
  return sentences;
}

}  // namespace dejamip
