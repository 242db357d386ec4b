#include "cutting/bound.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "files/files.hpp"
#include "io/io.hpp"
#include "options.hpp"
#include "output.hpp"
#include "process.hpp"
#include "report/plot.hpp"
#include "solve/minimisation.hpp"
#include "solve/validate.hpp"

namespace dejamip::cli {
namespace {

/// The network holds a few doubles for each cut and each column, side or earlier cut.
constexpr double most_network_entries = 2e7;

struct Arguments {
  std::string model, method = "continuous", start = "gomory";
  std::optional<std::string> certificate, plot;
  double time_limit = 30;
  bool json = false;
  cuts::Optimisation options;
};

void require_size(const Model& model, const cuts::Optimisation& options) {
  const double cuts = 1.0 * options.cuts * options.layers;
  if (std::min<double>(model.row_count() + cuts, model.column_count()) > WarmLp::largest_basis)
    throw InputError(
        fmt::format("the model has over {} columns, and as many rows and cuts; that is too large for `bound`",
                    WarmLp::largest_basis));
  if (cuts * (model.column_count() + 2.0 * model.row_count() + cuts) > most_network_entries)
    throw InputError(
        "that many cuts on this model would pass the limit of 20 million coefficients; ask for fewer");
}

std::string_view status_of(WarmLp::End end) {
  return end == WarmLp::End::optimal      ? "bounded"
         : end == WarmLp::End::infeasible ? "infeasible"
         : end == WarmLp::End::unbounded  ? "unbounded"
                                          : "unknown";
}

int run(const Arguments& arguments) {
  require_outputs({arguments.certificate, arguments.plot}, {arguments.model});
  const Model model = read_linear_model(arguments.model, "bounded by cuts");
  cuts::Optimisation options = arguments.options;
  require_size(model, options);
  options.deadline = process_deadline(arguments.time_limit);
  options.random_start = arguments.start == "random";
  if (arguments.start == "gomory-only") options.exchanging = 0;
  std::vector<std::string> warnings;
  cuts::Bounds bounds =
      cuts::find_bounds(minimisation_of(model, warnings), options, arguments.method == "continuous");

  const UserObjective to_user(model);
  const auto value = [&](double bound) {
    return std::isfinite(bound) ? Json(to_user(bound)) : Json(nullptr);
  };
  if (arguments.json) {
    print_json({{"relaxation", status_of(bounds.relaxation)},
                {"lp_bound", value(bounds.lp)},
                {"gomory_bound", value(bounds.gomory)},
                {"bound", value(bounds.best.bound)},
                {"steps", bounds.trace.size()},
                {"seconds", options.deadline.elapsed()}});
  } else if (std::isfinite(bounds.best.bound)) {
    fmt::print(
        "LP         {:.12g}\nGomory     {:.12g}\nbound      {:.12g}\nsteps      {}\ntime       {:.2f} s\n",
        to_user(bounds.lp), to_user(bounds.gomory), to_user(bounds.best.bound), bounds.trace.size(),
        options.deadline.elapsed());
  } else {
    fmt::print("There is no bound to give: the LP relaxation is {}.\n",
               bounds.relaxation == WarmLp::End::unknown ? "unsolved" : status_of(bounds.relaxation));
  }
  if (!std::isfinite(bounds.best.bound)) {
    if (arguments.certificate || arguments.plot)
      print_warnings(std::vector<std::string>{"there is no bound, so no file was written"});
  } else {
    if (arguments.certificate) bounds.best.save(*arguments.certificate);
    std::ranges::transform(bounds.trace, bounds.trace.begin(), to_user);
    if (arguments.plot)
      write_file(*arguments.plot,
                 plot_bounds(bounds.trace, to_user(bounds.lp), to_user(bounds.gomory), model.maximize));
  }
  return options.deadline.stopped() ? exit_interrupted : exit_success;
}

}  // namespace

Action declare_bound(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.add_option("FILE", arguments->model, "An MPS or LP file")->required()->type_name("");
  command
      .add_option("--method", arguments->method,
                  "Classical Gomory rounds alone, or also cuts that are optimised")
      ->check(CLI::IsMember({"gomory", "continuous"}))
      ->capture_default_str();
  add_count(command, "--cuts", arguments->options.cuts, "In each layer");
  add_count(command, "--layers", arguments->options.layers, "Each may combine the cuts of those before", 100);
  command
      .add_option("--start", arguments->start,
                  "Gomory cuts that are first swapped for better ones, those as they are, or random weights")
      ->check(CLI::IsMember({"gomory", "gomory-only", "random"}))
      ->capture_default_str();
  add_duration(command, "--time-limit", arguments->time_limit, "Stop this long after the program starts");
  add_seed(command, arguments->options.seed);
  command.add_option("--certificate", arguments->certificate, "Write the proof of the bound here")
      ->type_name("FILE");
  command.add_option("--plot", arguments->plot, "Draw the bound by step, as SVG")->type_name("FILE");
  command.add_flag("--json", arguments->json, "Print the result as one JSON object");
  return [arguments] { return run(*arguments); };
}

}  // namespace dejamip::cli
