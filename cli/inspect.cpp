#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "io/io.hpp"
#include "output.hpp"
#include "policy/policy.hpp"

namespace dejamip::cli {
namespace {

struct Arguments {
  std::string file;
  bool json = false;
};

/// The smallest and largest magnitude among the numbers that are neither zero nor infinite.
class Magnitudes {
 public:
  void add(double value) {
    if (value == 0 || std::isinf(value)) return;
    smallest_ = std::min(smallest_, std::abs(value));
    largest_ = std::max(largest_, std::abs(value));
  }
  [[nodiscard]] Json json() const { return largest_ > 0 ? Json{smallest_, largest_} : Json(nullptr); }

 private:
  double smallest_ = infinity, largest_ = 0;
};

Json describe_columns(const Model& model) {
  int binary = 0, integer = 0, continuous = 0, semi = 0;
  for (int j = 0; j < model.column_count(); ++j)
    ++(model.type[j] > ColumnType::integer ? semi
       : model.is_binary(j)                ? binary
       : model.is_integer(j)               ? integer
                                           : continuous);
  return {{"binary", binary}, {"integer", integer}, {"continuous", continuous}, {"semicontinuous", semi}};
}

Json describe_rows(const Model& model) {
  int equations = 0, ranges = 0, inequalities = 0, free = 0;
  for (int i = 0; i < model.row_count(); ++i) {
    const int sides = std::isfinite(model.row_lower[i]) + std::isfinite(model.row_upper[i]);
    ++(sides == 0                                 ? free
       : sides == 1                               ? inequalities
       : model.row_lower[i] == model.row_upper[i] ? equations
                                                  : ranges);
  }
  return {{"equation", equations}, {"inequality", inequalities}, {"range", ranges}, {"free", free}};
}

Json describe_magnitudes(const Model& model) {
  Magnitudes matrix, costs, bounds, sides;
  for (int j = 0; j < model.column_count(); ++j) {
    costs.add(model.cost[j]);
    for (const double bound : {model.lower[j], model.upper[j]}) bounds.add(bound);
  }
  for (int i = 0; i < model.row_count(); ++i) {
    for (const Entry& entry : model.rows[i]) matrix.add(entry.value);
    for (const double side : {model.row_lower[i], model.row_upper[i]}) sides.add(side);
  }
  return {
      {"matrix", matrix.json()}, {"costs", costs.json()}, {"bounds", bounds.json()}, {"sides", sides.json()}};
}

Json describe(const Model& model) {
  return {{"kind", "model"},
          {"name", model.name},
          {"sense", model.maximize ? "maximize" : "minimize"},
          {"constant", model.offset},
          {"rows", model.row_count()},
          {"columns", model.column_count()},
          {"nonzeros", model.rows.nonzeros()},
          {"column_types", describe_columns(model)},
          {"row_types", describe_rows(model)},
          {"special",
           {{"sos", model.sets.size()},
            {"indicators", model.indicators.size()},
            {"quadratic_rows", model.quadratic_rows.size()},
            {"quadratic_costs", model.quadratic_cost.size()}}},
          {"magnitudes", describe_magnitudes(model)}};
}

Json describe(const Policy& policy) {
  Json json{{"kind", "policy"},
            {"parts", Json::array()},
            {"measured", policy.measured},
            {"family", policy.family.fields}};
  for (const Part& part : policy.parts) {
    Json shapes = Json::object();
    for (const auto& [name, tensor] : part.tensors) shapes[name] = tensor.shape;
    json["parts"].push_back(
        {{"name", part.name}, {"version", part.version}, {"fields", part.fields}, {"tensors", shapes}});
  }
  for (const auto& [name, range] : policy.family.tensors) json["family"][name] = range.values;
  return json;
}

std::string to_text(const Json& value) {
  constexpr std::size_t longest = 100;  // A part may hold every column's name in one field.
  if (value.is_number_float()) return fmt::format("{:.6g}", value.get<double>());
  if (value.is_string()) {
    const auto& text = value.get_ref<const std::string&>();
    return text.size() > longest || text.find('\n') != std::string::npos
               ? fmt::format("({} bytes)", text.size())
               : text;
  }
  if (!value.is_array()) return value.is_null() ? "none" : value.dump();
  std::string text;
  for (const Json& item : value) text += (text.empty() ? "" : ", ") + to_text(item);
  return "[" + text + "]";
}

/// One line for each value, indented by depth.
void print_outline(const Json& object, int indent = 0) {
  for (const auto& [key, value] : object.items()) {
    if (value.is_structured() && value.empty()) continue;
    if (value.is_object()) {
      fmt::print("{:{}}{}\n", "", indent, key);
      print_outline(value, indent + 2);
    } else if (value.is_array() && value.front().is_object()) {
      fmt::print("{:{}}{}\n", "", indent, key);
      for (const Json& item : value) print_outline(item, indent + 2);
    } else {
      fmt::print("{:{}}{:<{}} {}\n", "", indent, key, 38 - indent, to_text(value));
    }
  }
}

int run(const Arguments& arguments) {
  std::vector<std::string> warnings;
  Json description = is_policy_file(arguments.file) ? describe(Policy::load(arguments.file))
                                                    : describe(read_model(arguments.file, &warnings));
  print_warnings(warnings);
  if (arguments.json) {
    description["warnings"] = warnings;
    print_json(description);
  } else {
    print_outline(description);
  }
  return exit_success;
}

}  // namespace

Action declare_inspect(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.add_option("FILE", arguments->file, "An MPS or LP file, or a policy")->required()->type_name("");
  command.add_flag("--json", arguments->json, "Print one JSON object");
  return [arguments] { return run(*arguments); };
}

}  // namespace dejamip::cli
