#include "bench/bench.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "commands.hpp"
#include "files/files.hpp"
#include "options.hpp"
#include "output.hpp"
#include "process.hpp"
#include "report.hpp"
#include "report/html.hpp"
#include "train/summary.hpp"
#include "workers.hpp"

namespace dejamip::cli {
namespace {

struct Arguments {
  std::optional<std::string> policy, report;
  std::vector<std::string> against, without;
  double budget = 0;
  bool json = false;
  BenchOptions options;
};

BenchOptions complete_options(const Arguments& arguments) {
  BenchOptions options = arguments.options;
  if (!(options.time_limit > 0 && options.time_limit < infinity))
    throw InputError("--time-limit must be finite and more than zero");
  if (arguments.budget == infinity) throw InputError("--budget must be finite");
  require_parts("--without", arguments.without);
  if (!arguments.against.empty()) options.against = arguments.against;
  if (!options.tune_on.empty() && std::ranges::count(options.against, "tuned") == 0)
    throw InputError("--tune-on has no effect unless --against names tuned");
  if (arguments.policy) options.policy = Policy::load(*arguments.policy);
  std::erase_if(options.policy.parts, [&](const Part& part) {
    return part.name == estimate_part || std::ranges::count(arguments.without, part.name) > 0;
  });

  if (arguments.budget > 0)
    options.tuning_budget = arguments.budget;
  else if (options.policy.measured.contains(budget_key))
    options.tuning_budget =
        std::max(1.0, std::strtod(options.policy.measured.at(budget_key).c_str(), nullptr));
  options.tuning_jobs = std::max(1, available_cores() / options.conditions.threads);
  return options;
}

int run(const Arguments& arguments) {
  const BenchOptions options = complete_options(arguments);
  const std::vector<std::filesystem::path> files = list_model_files(options.inputs);
  require_outputs({arguments.report}, files);
  Store store(Store::default_folder(), Identity::of_this_process());
  const Benchmark benchmark = bench({store, start_workers, log_progress}, options);
  fmt::print("{}", arguments.json ? to_json(benchmark) : to_table(benchmark));
  if (arguments.report) write_file(*arguments.report, to_html(benchmark, picture_of_blocks(files.back())));
  if (disagreements(benchmark).empty()) return exit_success;
  log_progress("dejamip: the solvers disagree on an optimum");
  return exit_failure;
}

}  // namespace

Action declare_bench(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  BenchOptions& options = arguments->options;
  command.add_option("FOLDER|FILE", options.inputs, "Instances that training has not seen")
      ->required()
      ->type_name("");
  command.add_option("--policy", arguments->policy, "A policy from `dejamip train`")->type_name("FILE");
  add_list(command, "--against", arguments->against, "The baselines")
      ->check(CLI::IsMember({"scip", "highs", "tuned", "untrained"}))
      ->default_str("scip,highs,tuned");
  CLI::Option* tune_on =
      command.add_option("--tune-on", options.tune_on, "Tune the peers on these instances")
          ->allow_extra_args(false)
          ->type_name("FOLDER");
  add_duration(command, "--budget", arguments->budget, "For that tuning; by default the policy's, or 10m")
      ->needs(tune_on);
  add_list(command, "--without", arguments->without, "Parts of the policy to leave unused");
  add_duration(command, "--time-limit", options.time_limit, "Of each run");
  add_gap(command, options.conditions.gap);
  add_count(command, "--threads", options.conditions.threads, "Threads of each run", 1024);
  add_count(command, "--jobs", options.jobs, "Timed runs at once", 1024);
  add_seed(command, options.conditions.seed);
  add_memory_limit(command, options.conditions.memory_bytes);
  add_report(command, arguments->report);
  command.add_flag("--json", arguments->json, "Print the result as one JSON object");
  return [arguments] { return run_resumably([&] { return run(*arguments); }); };
}

}  // namespace dejamip::cli
