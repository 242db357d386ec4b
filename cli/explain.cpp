#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "explain/conflict.hpp"
#include "options.hpp"
#include "output.hpp"
#include "process.hpp"

namespace dejamip::cli {
namespace {

using explain::Conflict;
using explain::Demand;
using Kind = Demand::Kind;

constexpr std::size_t most_terms_shown = 8;
constexpr std::array kind_names{"row lower", "row upper", "integrality", "lower", "upper"};

struct Arguments {
  std::string model;
  double time_limit = infinity;
  int threads = 1;
  bool json = false;
};

std::string name_of(const Model& model, const Demand& demand) {
  return demand.is_row() ? model.row_name(demand.index) : model.column_name(demand.index);
}

bool is_lower(const Demand& demand) { return demand.kind == Kind::row_lower || demand.kind == Kind::lower; }

double side_of(const Model& model, const Demand& demand) {
  if (demand.is_row()) return (is_lower(demand) ? model.row_lower : model.row_upper)[demand.index];
  return (is_lower(demand) ? model.lower : model.upper)[demand.index];
}

std::string in_words(const Model& model, const Demand& demand) {
  std::string text = name_of(model, demand);
  if (demand.kind == Kind::integrality) return text + " is whole";
  if (demand.is_row()) {
    const std::span<const Entry> terms = model.rows[demand.index];
    text += terms.empty() ? ": 0" : ":";
    for (const auto& [column, value] : terms.first(std::min(terms.size(), most_terms_shown)))
      text += fmt::format(" {} {}{}", value < 0 ? '-' : '+',
                          std::abs(value) == 1 ? "" : fmt::format("{:.10g} ", std::abs(value)),
                          model.column_name(column));
    if (terms.size() > most_terms_shown) text += fmt::format(" and {} more", terms.size() - most_terms_shown);
  }
  return fmt::format("{} {} {:.10g}", text, is_lower(demand) ? ">=" : "<=", side_of(model, demand));
}

void report(const Model& model, const Conflict& conflict, bool as_json) {
  if (as_json) {
    Json json{{"status", conflict.status == Status::optimal ? "feasible" : to_string(conflict.status)},
              {"irreducible", conflict.irreducible},
              {"conflict", Json::array()}};
    for (const Demand& demand : conflict.demands)
      json["conflict"].push_back(
          {{"kind", kind_names[static_cast<int>(demand.kind)]},
           {"name", name_of(model, demand)},
           {"side", demand.kind == Kind::integrality ? Json() : Json(side_of(model, demand))}});
    print_json(json);
  } else if (conflict.status == Status::optimal) {
    fmt::print("The model is feasible, so there is no conflict.\n");
  } else if (conflict.status != Status::infeasible) {
    fmt::print("The search ended before it could tell whether the model is feasible.\n");
  } else {
    fmt::print("The model is infeasible. These {} cannot all hold:\n", conflict.demands.size());
    for (const Demand& demand : conflict.demands) fmt::print("  {}\n", in_words(model, demand));
    fmt::print("{}\n", conflict.irreducible
                           ? "Without any one of them, the rest of these can."
                           : "Not every test was decided, so some of them may not be needed.");
  }
}

}  // namespace

Action declare_explain(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.add_option("FILE", arguments->model, "An MPS or LP file")->required()->type_name("");
  add_duration(command, "--time-limit", arguments->time_limit, "Give the smallest conflict found by then");
  add_threads(command, arguments->threads);
  command.add_flag("--json", arguments->json, "Print the result as one JSON object");
  return [arguments] {
    const Deadline deadline = process_deadline(arguments->time_limit);
    const Model model = read_linear_model(arguments->model, "explained");
    report(model, explain::find_conflict(model, deadline, arguments->threads), arguments->json);
    return deadline.stopped() ? exit_interrupted : exit_success;
  };
}

}  // namespace dejamip::cli
