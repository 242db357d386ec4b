#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "commands.hpp"
#include "io/io.hpp"
#include "output.hpp"
#include "reformulate/cuts/certificate.hpp"
#include "solve/minimisation.hpp"
#include "solve/validate.hpp"

namespace dejamip::cli {
namespace {

struct Arguments {
  std::string model;
  std::optional<std::string> solution, certificate;
};

int check_certificate(const Arguments& arguments) {
  const Model model = read_linear_model(arguments.model, "bounded by a certificate");
  const auto certificate = cuts::Certificate::load(*arguments.certificate);
  std::vector<std::string> warnings;
  int excused = 0;
  const double proven =
      cuts::proven_bound(minimisation_of(model, warnings), certificate.layers, certificate.duals, &excused);
  const UserObjective to_user(model);
  // Another machine's arithmetic may differ in the last digits.
  if (proven >= certificate.bound - 1e-9 * (1 + std::abs(certificate.bound))) {
    fmt::print("valid: no solution is {} {:.12g}\n", model.maximize ? "above" : "below", to_user(proven));
    if (excused > 0)
      fmt::print(
          "On {} columns that lack a bound, this takes a reduced cost within 1e-9 of their cost for zero.\n",
          excused);
    return exit_success;
  }
  fmt::print("invalid: it claims the bound {:.12g}, but on this model it proves {}\n",
             to_user(certificate.bound),
             std::isfinite(proven) ? fmt::format("only {:.12g}", to_user(proven)) : "none");
  return exit_failure;
}

int check_solution(const Arguments& arguments) {
  std::vector<std::string> warnings;
  const Model model = read_model(arguments.model, &warnings);
  print_warnings(warnings);
  validate(model);
  std::string discrepancy;
  std::vector<double> x = read_solution(model, *arguments.solution, &discrepancy);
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
      ->type_name("");
  command
      .add_option("--certificate", arguments->certificate, "Check this proof from `dejamip bound` instead")
      ->excludes("SOLUTION")
      ->type_name("FILE");
  return [arguments] {
    if (!arguments->solution && !arguments->certificate)
      throw InputError("check needs a SOLUTION, or --certificate");
    return arguments->solution ? check_solution(*arguments) : check_certificate(*arguments);
  };
}

}  // namespace dejamip::cli
