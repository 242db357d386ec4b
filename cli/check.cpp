#include "model/check.hpp"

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
  const std::vector<double> x = read_solution(model, arguments.solution);

  // Integers that are nearly whole count as whole, so a point that leans on their error fails.
  std::vector<double> rounded = x;
  round_integers(model, rounded);
  const Violation as_given = worst_violation(model, x), as_rounded = worst_violation(model, rounded);
  const bool fractional = !std::ranges::equal(x, rounded, [](double given, double whole) {
    return std::abs(given - whole) <= feasibility_tolerance;
  });
  if (!fractional && as_rounded.acceptable()) {
    fmt::print("feasible, with objective {:.12g}\n", model.objective(rounded));
    return exit_success;
  }
  if (as_given.acceptable()) {
    fmt::print("infeasible: once the integers are rounded, {}\n", as_rounded.describe(model));
  } else {
    fmt::print("infeasible: {}\n", as_given.describe(model));
  }
  return exit_failure;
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
