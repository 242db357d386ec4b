#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "commands.hpp"
#include "jobs/processes.hpp"
#include "process.hpp"
#include "techniques/techniques.hpp"
#include "train/work.hpp"
#include "workers.hpp"

namespace dejamip::cli {

std::unique_ptr<Executor> start_workers(int slots) {
  return local_processes({"/proc/self/exe", "worker"}, slots, process_deadline(infinity));
}

void log_progress(std::string_view line) { fmt::print(stderr, "{}\n", line); }

int run_resumably(const std::function<int()>& work) {
  try {
    return work();
  } catch (const Interrupted&) {
    log_progress("Interrupted. The same command goes on from here.");
    return exit_interrupted;
  }
}

void require_parts(std::string_view option, std::span<const std::string> names) {
  for (const std::string& name : names)
    if (std::ranges::count(techniques(), name, &Technique::name) == 0)
      throw InputError(fmt::format("{}: there is no part '{}'; the parts are {}", option, name,
                                   fmt::join(techniques() | std::views::transform(&Technique::name), ", ")));
}

Action declare_worker(CLI::App&) {
  return [] {
    serve_job([](const Job& job) { return run_job(job, techniques()); });
    return exit_success;
  };
}

}  // namespace dejamip::cli
