#include "bench/bench.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bench/peers.hpp"
#include "techniques/settings/settings.hpp"

namespace dejamip {
namespace {

using Role = Solver::Role;

TunedPeer tuned_peer(const Workshop& workshop, const BenchOptions& options,
                     const std::vector<Instance>& timed, const Conditions& conditions) {
  if (options.tune_on.empty())
    return fastest_preset(workshop, timed, conditions, options.time_limit, options.jobs);
  return tune_peer(workshop,
                   screen(list_model_files(options.tune_on), workshop.log, enough_to_train).instances,
                   conditions, options.tuning_budget, options.tuning_jobs);
}

std::string describe(const Policy& policy) {
  std::string names;
  for (const Part& part : policy.parts) names += (names.empty() ? "trained, with " : " and ") + part.name;
  return names.empty() ? "untrained" : names;
}

}  // namespace

Benchmark bench(const Workshop& workshop, const BenchOptions& options) {
  const std::vector<Instance> instances = screen(list_model_files(options.inputs), workshop.log).instances;
  if (instances.empty()) throw InputError("none of the files could be read");
  Benchmark benchmark{.time_limit = options.time_limit, .conditions = options.conditions};
  for (const Instance& instance : instances) benchmark.instances.push_back(instance.name());

  std::vector<Course> courses;
  const auto enter = [&](std::string name, Role role, std::string note, Course course) {
    benchmark.solvers.push_back({std::move(name), role, std::move(note)});
    courses.push_back(std::move(course));
  };
  const auto wanted = [&](std::string_view name) { return std::ranges::count(options.against, name) > 0; };
  Conditions peer = options.conditions;
  peer.peer = true;
  enter("dejamip", Role::ours, describe(options.policy), {options.policy, options.conditions});
  if (wanted("untrained")) enter("untrained", Role::untrained, "", {{}, options.conditions});
  for (const std::string name : {"scip", "highs"}) {
    if (!wanted(name)) continue;
    const auto unfit = [&](const Instance& instance) {
      return std::ranges::count(instance.unfit_engines, name) > 0;
    };
    if (const auto found = std::ranges::find_if(instances, unfit); found != instances.end())
      workshop.log(fmt::format("warning: leaving out {}, which cannot solve {}", name, found->name()));
    else
      enter(name, Role::default_peer, "", {{.parts = {Configuration{name}.to_part()}}, peer});
  }
  if (wanted("tuned")) {
    TunedPeer tuned = tuned_peer(workshop, options, instances, peer);
    enter("tuned", Role::tuned_peer, std::move(tuned.note), {std::move(tuned.policy), peer});
  }

  int done = 0;
  const auto report = [&](std::size_t course, const Instance& instance, const Run& run) {
    workshop.log(fmt::format("[{}/{}] {} on {}: {} in {:.3f} s{}", ++done, courses.size() * instances.size(),
                             benchmark.solvers[course].name, instance.name(), run.outcome(), run.seconds,
                             run.message.empty() ? "" : "; " + run.message));
  };
  auto runs = run_courses(workshop, courses, instances, options.time_limit, options.jobs, report);
  for (std::size_t c = 0; c < courses.size(); ++c) benchmark.solvers[c].runs = std::move(runs[c]);
  return benchmark;
}

}  // namespace dejamip
