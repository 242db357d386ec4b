#include "solve/solve.hpp"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "commands.hpp"
#include "engine_options.hpp"
#include "explain/prices.hpp"
#include "files/files.hpp"
#include "io/io.hpp"
#include "model/gap.hpp"
#include "options.hpp"
#include "output.hpp"
#include "process.hpp"
#include "solve/minimisation.hpp"
#include "solve/validate.hpp"
#include "solve_output.hpp"
#include "techniques/self_training.hpp"
#include "techniques/techniques.hpp"

namespace dejamip::cli {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  std::string model;
  std::optional<std::string> policy, solution, blocks, formulation, duals;
  std::vector<std::string> starts, partial_starts, settings;
  double time_limit = infinity;
  bool json = false, quiet = false, self_train = false, estimate = false, relax = false;
  SolveOptions options;
};

/// The best plan goes to OUT.sol, and the rest of a pool to OUT.2.sol, OUT.3.sol and so on.
fs::path file_of_plan(fs::path best, std::size_t k) {
  if (k > 0 && !is_stream(best))
    best.replace_extension(fmt::format("{}{}", k + 1, best.extension().string()));
  return best;
}

/// A start may be replaced, since it is often the last solution.
void require_place_for_solution(const fs::path& file, const Arguments& arguments) {
  std::vector<fs::path> inputs(arguments.partial_starts.begin(), arguments.partial_starts.end());
  inputs.insert(inputs.end(), {arguments.model, arguments.blocks.value_or(arguments.model)});
  if (arguments.duals && !is_stream(file)) inputs.emplace_back(*arguments.duals);
  require_writable(file, inputs);
  if (is_policy_file(file))
    throw InputError(fmt::format("cannot write a solution to {}, which is a policy", file.string()));
}

void require_places(const Arguments& arguments) {
  if (arguments.solution) require_place_for_solution(*arguments.solution, arguments);
  std::vector<fs::path> inputs{arguments.model, arguments.blocks.value_or(arguments.model)};
  for (const auto* files : {&arguments.starts, &arguments.partial_starts})
    inputs.insert(inputs.end(), files->begin(), files->end());
  require_outputs({arguments.duals}, inputs);
}

void warn(Result& result, std::string text) {
  print_warnings({&result.warnings.emplace_back(std::move(text)), 1});
}

void write_solutions(const Model& model, std::span<const std::vector<double>> plans,
                     const Arguments& arguments) {
  for (std::size_t k = 0; k < plans.size(); ++k) {
    const fs::path file = file_of_plan(*arguments.solution, k);
    require_place_for_solution(file, arguments);
    write_solution(model, plans[k], file);
  }
}

/// Like the writing of a solution, this is not held to the time limit.
void write_duals(const Model& model, const Arguments& arguments, Result& result) {
  const std::vector<double>& x = result.solutions.front();
  Relaxation prices = explain::prices_at(arguments.options.relax ? relaxation_of(model) : model, x,
                                         process_deadline(infinity));
  if (!prices.known()) {
    warn(result, "no duals were found, so their cells are empty");
  } else if (const double better = model.objective(prices.x); !Gap{.relative = 1e-6}.closed(
                 std::max(*result.objective, better), std::min(*result.objective, better))) {
    warn(
        result,
        fmt::format("the table of duals holds a better solution with the same integers, of objective {:.12g}",
                    better));
    return write_prices(model, prices.x, prices, *arguments.duals);
  }
  write_prices(model, x, prices, *arguments.duals);
}

std::optional<explain::NearestPlan> nearest_plan(const Model& model, const SolveOptions& options,
                                                 Result& result) {
  std::optional<explain::NearestPlan> plan = explain::least_violation(model, options);
  if (!plan)
    warn(result,
         "--relax found no plan: time ran out, or a column's own bounds admit no value, which `dejamip "
         "explain` names");
  else if (!plan->best)
    warn(result,
         "the plan's objective may not be the best for its violation: that is unbounded, or time ran out");
  return plan;
}

int run(const Arguments& arguments) {
  SolveOptions options = arguments.options;
  options.deadline = process_deadline(arguments.time_limit);
  if (arguments.blocks && options.engine == "auto") options.engine = decomposition_engine().name;
  if (arguments.formulation) options.formulation = quadratic::formulation_named(*arguments.formulation);
  options.settings = parse_settings(arguments.settings, options.engine);
  require_places(arguments);
  const Policy policy = arguments.policy ? Policy::load(*arguments.policy) : Policy{};
  std::vector<std::string> reading_warnings;
  const Model model = read_model(arguments.model, &reading_warnings);
  print_warnings(reading_warnings);
  if (arguments.estimate) {
    validate(model);
    print_estimate(predict::estimate(model, policy), arguments.json);
    return exit_success;
  }
  if (arguments.duals || arguments.relax)
    require_linear(model, arguments.model, "solved with --duals or --relax");
  for (const std::string& start : arguments.partial_starts)
    options.partial_starts.push_back(read_partial_solution(model, start));
  if (arguments.blocks) options.decomposition = read_decomposition(model, *arguments.blocks);
  for (const std::string& start : arguments.starts) options.starts.push_back(read_solution(model, start));
  if (!arguments.quiet) {
    options.log = [](std::string_view line) { fmt::print(stderr, "{}\n", line); };
    options.log(fmt::format("{}: {} rows, {} columns ({} integer), {} nonzeros", arguments.model,
                            model.row_count(), model.column_count(), model.integer_count(),
                            model.rows.nonzeros()));
  }

  Result result = arguments.self_train ? solve_self_trained(model, options, policy)
                                       : solve(model, options, policy, techniques()).result;
  if (arguments.quiet) print_warnings(result.warnings);
  const std::optional<explain::NearestPlan> nearest = arguments.relax && result.status == Status::infeasible
                                                          ? nearest_plan(model, options, result)
                                                          : std::nullopt;
  const std::span<const std::vector<double>> plans = nearest ? std::span(&nearest->x, 1) : result.solutions;
  const auto warn_of_no = [&](const std::string& file) {
    warn(result, fmt::format("there is no solution, so {} was not written", file));
  };
  if (arguments.solution && plans.empty()) warn_of_no(*arguments.solution);
  if (arguments.duals && result.solutions.empty()) warn_of_no(*arguments.duals);
  result.warnings.insert(result.warnings.begin(), reading_warnings.begin(), reading_warnings.end());
  // Neither a full disk nor a closed pipe may take both the solution and the report with it.
  std::exception_ptr failure;
  try {
    if (arguments.solution) write_solutions(model, plans, arguments);
    if (arguments.duals && result.objective) write_duals(model, arguments, result);
  } catch (const InputError&) {
    failure = std::current_exception();
  }
  if (arguments.json) {
    print_result_as_json(model, result, nearest, options.pool > 1);
  } else {
    print_result(model, result, nearest);
  }
  if (failure) std::rethrow_exception(failure);
  if ((arguments.relax || arguments.duals) && options.deadline.stopped()) return exit_interrupted;
  if (result.status != Status::interrupted) return exit_success;
  return options.deadline.stopped() ? exit_interrupted : exit_failure;
}

}  // namespace

Action declare_solve(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  SolveOptions& options = arguments->options;

  command.add_option("FILE", arguments->model, "An MPS or LP file, gzipped or not")
      ->required()
      ->type_name("");
  command.add_option("--policy", arguments->policy, "A policy from `dejamip train`")->type_name("FILE");
  add_duration(command, "--time-limit", arguments->time_limit, "Stop this long after the program starts");
  add_gap(command, options.gap);
  add_threads(command, options.threads);
  add_seed(command, options.seed);
  add_memory_limit(command, options.memory_bytes);
  add_engine(command, options.engine, arguments->settings, "Overrule the policy's or the automatic choice");
  command.add_option("--dec", arguments->blocks, "Use branch-and-price on the blocks in this .dec file")
      ->type_name("FILE");
  command.add_option("--formulation", arguments->formulation, "How to write a quadratic objective")
      ->check(CLI::IsMember(
          std::vector<std::string>(quadratic::formulation_names.begin(), quadratic::formulation_names.end())))
      ->type_name("NAME");
  add_list(command, "--without", options.without, "Parts of the policy to leave unused");
  command.add_option("--start", arguments->starts, "Start from this solution, repaired if need be")
      ->allow_extra_args(false)
      ->type_name("FILE");
  command
      .add_option("--partial-start", arguments->partial_starts,
                  "Start from these values, and fill in the rest")
      ->allow_extra_args(false)
      ->type_name("FILE");
  command.add_option("--duals", arguments->duals, "Write activities, duals and reduced costs here, as CSV")
      ->type_name("FILE");
  command.add_option("--solution", arguments->solution, "Write the best solution here")->type_name("FILE");
  add_count(command, "--pool", options.pool, "Keep the N best solutions that the search meets");
  command.add_flag("--json", arguments->json, "Print the result as one JSON object");
  command.add_flag("--quiet", arguments->quiet, "Print no log");
  command.add_flag("--deterministic", options.deterministic, "Repeat exactly, on any number of threads");
  command.add_flag("--self-train", arguments->self_train,
                   "Learn from smaller models made from this one, then solve it");
  command.add_flag("--continuous", options.relax, "Solve the continuous relaxation");
  command
      .add_flag("--relax", arguments->relax, "If the model is infeasible, give the plan of least violation")
      ->excludes("--continuous");
  command
      .add_flag("--estimate", arguments->estimate, "Only estimate the optimum and the time, from the policy")
      ->needs("--policy")
      ->excludes("--solution", "--duals", "--relax", "--continuous", "--self-train");
  return [arguments] { return run(*arguments); };
}

}  // namespace dejamip::cli
