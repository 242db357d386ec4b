#include "solve/solve.hpp"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "engine_options.hpp"
#include "files/files.hpp"
#include "io/io.hpp"
#include "options.hpp"
#include "output.hpp"
#include "predict/outcome.hpp"
#include "process.hpp"
#include "solve/validate.hpp"
#include "techniques/self_training.hpp"
#include "techniques/techniques.hpp"

namespace dejamip::cli {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  std::string model;
  std::optional<std::string> policy, solution, blocks, formulation;
  std::vector<std::string> starts, settings;
  double time_limit = infinity;
  bool json = false, quiet = false, self_train = false, estimate = false;
  SolveOptions options;
};

void require_place_for_solution(const fs::path& file, const Arguments& arguments) {
  require_writable(file, std::vector<fs::path>{arguments.model, arguments.blocks.value_or(arguments.model)});
  if (is_policy_file(file))
    throw InputError(fmt::format("cannot write a solution to {}, which is a policy", file.string()));
}

/// The best goes to OUT.sol, and the rest of a pool to OUT.2.sol, OUT.3.sol and so on.
void write_solutions(const Model& model, const Result& result, const Arguments& arguments) {
  const fs::path best = *arguments.solution;
  for (std::size_t k = 0; k < result.solutions.size(); ++k) {
    fs::path file = best;
    if (k > 0 && !is_stream(best)) {
      file.replace_extension(fmt::format("{}{}", k + 1, best.extension().string()));
      require_place_for_solution(file, arguments);
    }
    write_solution(model, result.solutions[k], file);
  }
}

Json nullable(const std::optional<double>& value) { return value ? Json(*value) : Json(nullptr); }

Json to_json(const Model& model, const Result& result, bool with_pool) {
  Json json{{"status", to_string(result.status)},
            {"objective", nullable(result.objective)},
            {"bound", nullable(result.bound)},
            {"gap", nullable(result.gap)},
            {"seconds", result.seconds},
            {"nodes", result.nodes},
            {"engine", result.engine},
            {"trace", Json::array()},
            {"parts", Json::array()},
            {"warnings", result.warnings}};
  for (const auto& [seconds, objective, bound] : result.trace)
    json["trace"].push_back({seconds, objective, nullable(bound)});
  for (const auto& [name, calls, seconds] : result.parts)
    json["parts"].push_back({{"name", name}, {"calls", calls}, {"seconds", seconds}});
  if (with_pool) {
    json["pool"] = Json::array();
    for (const std::vector<double>& x : result.solutions) json["pool"].push_back(model.objective(x));
  }
  return json;
}

void print_summary(const Model& model, const Result& result) {
  fmt::print("status     {}\n", to_string(result.status));
  if (result.objective) fmt::print("objective  {:.12g}\n", *result.objective);
  if (result.bound) fmt::print("bound      {:.12g}\n", *result.bound);
  if (result.gap) fmt::print("gap        {:.3g}%\n", 100 * *result.gap);
  fmt::print("time       {:.2f} s\nnodes      {}\nengine     {}\n", result.seconds, result.nodes,
             result.engine);
  for (const auto& [name, calls, seconds] : result.parts)
    fmt::print("part       {}: {} {}, {:.2f} s\n", name, calls, calls == 1 ? "call" : "calls", seconds);
  for (std::size_t k = 1; k < result.solutions.size(); ++k)
    fmt::print("{:<10} {:.12g}\n", fmt::format("pool {}", k + 1), model.objective(result.solutions[k]));
}

void print_estimate(const predict::Estimate& estimate, bool as_json) {
  print_warnings(estimate.warnings);
  Json json{{"status", "estimate"}, {"warnings", estimate.warnings}};
  if (!as_json) fmt::print("status     estimate: nothing was solved, and nothing is proven\n");
  for (const auto& [name, range] :
       {std::pair{"objective", estimate.objective}, {"seconds", estimate.seconds}}) {
    json["estimate"][name] =
        range ? Json{{"value", range->value}, {"low", range->low}, {"high", range->high}} : Json();
    const int digits = std::string_view(name) == "seconds" ? 2 : 7;
    if (!as_json && range)
      fmt::print("{0:10} about {2:.{1}g} (90% interval: {3:.{1}g} to {4:.{1}g})\n", name, digits,
                 range->value, range->low, range->high);
  }
  if (as_json) print_json(json);
}

int run(const Arguments& arguments) {
  SolveOptions options = arguments.options;
  options.deadline = process_deadline(arguments.time_limit);
  if (arguments.blocks && options.engine == "auto") options.engine = decomposition_engine().name;
  if (arguments.formulation) options.formulation = quadratic::formulation_named(*arguments.formulation);
  options.settings = parse_settings(arguments.settings, options.engine);
  if (arguments.solution) require_place_for_solution(*arguments.solution, arguments);
  const Policy policy = arguments.policy ? Policy::load(*arguments.policy) : Policy{};
  std::vector<std::string> reading_warnings;
  const Model model = read_model(arguments.model, &reading_warnings);
  print_warnings(reading_warnings);
  if (arguments.estimate) {
    validate(model);
    print_estimate(predict::estimate(model, policy), arguments.json);
    return exit_success;
  }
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
  if (arguments.solution && result.solutions.empty()) {
    result.warnings.push_back(
        fmt::format("there is no solution, so {} was not written", *arguments.solution));
    print_warnings(std::span(result.warnings).last(1));
  }
  result.warnings.insert(result.warnings.begin(), reading_warnings.begin(), reading_warnings.end());
  // Neither a full disk nor a closed pipe may take both the solution and the report with it.
  std::exception_ptr failure;
  try {
    if (arguments.solution) write_solutions(model, result, arguments);
  } catch (const InputError&) {
    failure = std::current_exception();
  }
  if (arguments.json) {
    print_json(to_json(model, result, options.pool > 1));
  } else {
    print_summary(model, result);
  }
  if (failure) std::rethrow_exception(failure);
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
  command.add_option("--solution", arguments->solution, "Write the best solution here")->type_name("FILE");
  add_count(command, "--pool", options.pool, "Keep the N best solutions that the search meets");
  command.add_flag("--json", arguments->json, "Print the result as one JSON object");
  command.add_flag("--quiet", arguments->quiet, "Print no log");
  command.add_flag("--deterministic", options.deterministic, "Repeat exactly, on any number of threads");
  command.add_flag("--self-train", arguments->self_train,
                   "Learn from smaller models made from this one, then solve it");
  command.add_flag("--relax", options.relax, "Solve the continuous relaxation");
  command
      .add_flag("--estimate", arguments->estimate, "Only estimate the optimum and the time, from the policy")
      ->needs("--policy")
      ->excludes("--solution", "--relax", "--self-train");
  return [arguments] { return run(*arguments); };
}

}  // namespace dejamip::cli
