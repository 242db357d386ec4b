#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "commands.hpp"
#include "io/io.hpp"
#include "output.hpp"
#include "solve/validate.hpp"

namespace dejamip::cli {
namespace {

struct Arguments {
  std::string model, solution;
};

int run(const Arguments& arguments) {
  std::vector<std::string> warnings;
  const Model model = read_model(arguments.model, &warnings);
  print_warnings(warnings);
  validate(model);
  std::string discrepancy;
  std::vector<double> x = read_solution(model, arguments.solution, &discrepancy);
  const std::optional<std::string> violation = round_and_check(model, x);
  if (violation) {
    fmt::print("infeasible: {}\n", *violation);
  } else {
    fmt::print("feasible, with objective {:.12g}\n", model.objective(x));
  }
  if (!discrepancy.empty()) fmt::print("wrong objective: {}\n", discrepancy);
  return violation || !discrepancy.empty() ? exit_failure : exit_success;
}

}  // namespace

Action declare_check(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.add_option("FILE", arguments->model, "An MPS or LP file")->required()->type_name("");
  command
      .add_option("SOLUTION", arguments->solution, "A solution from dejamip, MIPLIB, SCIP, HiGHS or Gurobi")
      ->required()
      ->type_name("");
  return [arguments] { return run(*arguments); };
}

}  // namespace dejamip::cli
