#include "bench/workshop.hpp"

#include <algorithm>
#include <array>
#include <list>
#include <utility>

#include "io/io.hpp"
#include "jobs/resumable.hpp"
#include "techniques/memory/learner.hpp"

namespace dejamip {
namespace {

/// The part that carries a solution from one solve to the next, or null.
Part* baton(Course& course) {
  const auto part = std::ranges::find(course.policy.parts, memory_technique.name, &Part::name);
  return course.conditions.peer && part != course.policy.parts.end() ? &*part : nullptr;
}

}  // namespace

Part start_from(Instance instance, std::vector<double> solution) {
  instance.solution = std::move(solution);
  const std::array<const Instance*, 1> examples{&instance};
  return memory::Archivist(std::make_shared<Readings>(read_model(instance.file)))
      .fit(examples, {.starts = 1});
}

std::vector<std::vector<Run>> run_courses(const Workshop& workshop, std::vector<Course> courses,
                                          std::span<const Instance> instances, double cap, int slots,
                                          const OnRun& on_run) {
  const std::unique_ptr<Executor> executor = resumable(workshop.make_executor(slots), workshop.store);
  std::vector runs(courses.size(), std::vector<Run>(instances.size()));
  std::vector<int> under_way(courses.size());
  // Tickets count through the courses on one instance, then on the next.
  std::list<Executor::Ticket> waiting;
  for (int ticket = 0; ticket < courses.size() * instances.size(); ++ticket) waiting.push_back(ticket);

  for (int running = 0; running > 0 || !waiting.empty(); --running) {
    for (auto ticket = waiting.begin(); ticket != waiting.end() && running < slots;) {
      const std::size_t c = *ticket % courses.size(), i = *ticket / courses.size();
      if (baton(courses[c]) != nullptr && under_way[c] > 0) {
        ++ticket;
        continue;
      }
      executor->start(*ticket, instances[i].job(courses[c].policy, courses[c].conditions, cap));
      ++under_way[c];
      ++running;
      ticket = waiting.erase(ticket);
    }
    auto [ticket, run] = executor->wait(infinity).value();
    const std::size_t c = ticket % courses.size(), i = ticket / courses.size();
    --under_way[c];
    on_run(c, instances[i], run);
    run.pseudocosts = {};
    run.pool = {};
    std::vector<double> solution = std::exchange(run.solution, {});
    if (Part* start = baton(courses[c]); start != nullptr && !solution.empty())
      *start = start_from(instances[i], std::move(solution));
    runs[c][i] = std::move(run);
  }
  return runs;
}

}  // namespace dejamip
