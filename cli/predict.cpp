#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "options.hpp"
#include "output.hpp"
#include "predict/tables.hpp"
#include "process.hpp"

namespace dejamip::cli {
namespace {

using namespace predict;

struct Arguments {
  std::string model, table, output, predictor, observed = "costs", loss;
  bool json = false;
  TableOptions options;
};

std::string_view name_of(Loss loss) { return loss_names[static_cast<int>(loss)]; }

Predictor load_predictor(const std::string& file) {
  const Policy stored = Policy::load(file);
  if (stored.parts.size() != 1 || stored.parts.front().name != predictor_part)
    throw InputError(file + " is a policy, not a predictor");
  return Predictor::from_part(stored.parts.front());
}

void report(const Fitted& fitted, const Model& model, const Arguments& arguments) {
  const std::string measure = arguments.observed == "costs" ? "regret" : "distance";
  const std::vector<std::string>& features = fitted.predictor.features;
  const std::size_t variables = fitted.predictor.variables.size(),
                    shown = std::min<std::size_t>(8, features.size());
  if (arguments.json) {
    Json json{{"features", features},
              {"variables", variables},
              {"held_back", fitted.held_back},
              {"kept", name_of(fitted.kept)},
              {"solves", fitted.solves}};
    for (const auto& [loss, error] : fitted.errors) json[measure][name_of(loss)] = error;
    print_json(json);
    return;
  }
  fmt::print("Predicts the costs of {} of {} variables from {} features: {}{}\n", variables,
             model.column_count(), features.size(), fmt::join(std::span(features).first(shown), ", "),
             shown < features.size() ? ", ..." : "");
  fmt::print("The {} on the last {} rows, which were held back:\n", measure, fitted.held_back);
  for (const auto& [loss, error] : fitted.errors)
    fmt::print("  {:14} {:7.3f}%{}\n", name_of(loss), 100 * error, loss == fitted.kept ? "  kept" : "");
  fmt::print("Wrote {}, after {} solves\n", arguments.output, fitted.solves);
}

void run_fit(const Arguments& arguments) {
  require_writable(arguments.output, std::vector<std::filesystem::path>{arguments.model, arguments.table});
  if (std::filesystem::is_regular_file(arguments.output) && is_policy_file(arguments.output))
    load_predictor(arguments.output);  // Only a predictor may be replaced.
  TableOptions options = arguments.options;
  options.interrupt = process_deadline(infinity);
  options.decisions = arguments.observed == "decisions";
  if (!arguments.loss.empty())
    options.loss = static_cast<Loss>(std::ranges::find(loss_names, arguments.loss) - loss_names.begin());
  const Model model = read_linear_model(arguments.model, "given predicted costs");
  const Fitted fitted = fit_table(model, Table::read(arguments.table), options);
  Policy{.parts = {fitted.predictor.to_part()}}.save(arguments.output);
  report(fitted, model, arguments);
}

void run_apply(const Arguments& arguments) {
  require_outputs({arguments.output}, {arguments.model, arguments.table, arguments.predictor});
  const Predictor predictor = load_predictor(arguments.predictor);
  const Model model = read_linear_model(arguments.model, "given predicted costs");
  decide_table(model, Table::read(arguments.table), predictor, arguments.options.threads,
               process_deadline(infinity))
      .write(arguments.output);
}

}  // namespace

Action declare_predict(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  TableOptions& options = arguments->options;
  CLI::App* fit = command.add_subcommand("fit", "Learn to predict costs from features, for good decisions");
  CLI::App* apply = command.add_subcommand("apply", "Turn each row of features into a decision");
  command.require_subcommand(1);
  for (CLI::App* each : {fit, apply}) {
    each->add_option("MODEL", arguments->model, "An MPS or LP file")->required()->type_name("");
    each->add_option("TABLE", arguments->table, "A CSV file with a header")->required()->type_name("");
    each->add_option("-o,--output", arguments->output,
                     each == fit ? "The predictor to write" : "The CSV file to write")
        ->required()
        ->type_name("FILE");
    add_threads(*each, options.threads);
  }
  fit->add_option("--observed", arguments->observed, "What the columns with variables' names hold")
      ->check(CLI::IsMember({"costs", "decisions"}))
      ->default_str("costs")
      ->type_name("WHAT");
  fit->add_option("--loss", arguments->loss, "Keep this loss, whether or not it wins")
      ->check(CLI::IsMember(std::vector<std::string>(loss_names.begin(), loss_names.end())))
      ->type_name("NAME");
  add_list(*fit, "--ignore", options.ignored, "Columns that are no features, such as dates");
  add_count(*fit, "--hidden", options.fit.hidden, "Hidden units of a network, in place of a linear map", 1024)
      ->default_str("");
  add_count(*fit, "--epochs", options.fit.epochs, "Passes over the rows");
  add_seed(*fit, options.fit.seed);
  fit->add_flag("--json", arguments->json, "Print the result as one JSON object");
  apply->add_option("--predictor", arguments->predictor, "From `dejamip predict fit`")
      ->required()
      ->type_name("FILE");
  return [arguments, fit] {
    try {
      (fit->parsed() ? run_fit : run_apply)(*arguments);
    } catch (const Decider::Stopped&) {
      return exit_interrupted;
    }
    return exit_success;
  };
}

}  // namespace dejamip::cli
