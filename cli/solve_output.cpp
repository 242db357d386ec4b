#include "solve_output.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "io/table.hpp"
#include "output.hpp"

namespace dejamip::cli {
namespace {

constexpr std::size_t most_misses_shown = 20;

Json nullable(const std::optional<double>& value) { return value ? Json(*value) : Json(nullptr); }

}  // namespace

void print_result_as_json(const Model& model, const Result& result,
                          const std::optional<explain::NearestPlan>& nearest, bool with_pool) {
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
  if (nearest) {
    json["relaxed"] = {{"objective", model.objective(nearest->x)},
                       {"violation", nearest->violation},
                       {"least", nearest->least},
                       {"rows", Json::array()}};
    for (const auto& [row, amount] : nearest->misses)
      json["relaxed"]["rows"].push_back({{"name", model.row_name(row)}, {"amount", amount}});
  }
  print_json(json);
}

void print_result(const Model& model, const Result& result,
                  const std::optional<explain::NearestPlan>& nearest) {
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
  if (!nearest) return;
  fmt::print("violation  {:.10g} in all, the least {}, with the objective {:.12g}\n", nearest->violation,
             nearest->least ? "possible" : "found", model.objective(nearest->x));
  const std::span<const explain::Miss> misses = nearest->misses;
  for (const auto& [row, amount] : misses.first(std::min(misses.size(), most_misses_shown)))
    fmt::print("  {}: {:.10g} too {}\n", model.row_name(row), std::abs(amount), amount > 0 ? "high" : "low");
  if (misses.size() > most_misses_shown)
    fmt::print("  and {} more rows, which --json lists\n", misses.size() - most_misses_shown);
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

void write_prices(const Model& model, std::span<const double> x, const Relaxation& prices,
                  const std::string& file) {
  Table table{.header = {"kind", "name", "value", "lower", "upper", "price"}};
  const auto cell = [&](double value) { return std::isfinite(value) ? table.cell_for(value) : ""; };
  const auto price = [&](const std::vector<double>& all, int k) {
    return prices.known() ? cell(all[k]) : "";
  };
  for (int i = 0; i < model.row_count(); ++i)
    table.rows.push_back({"row", model.row_name(i), cell(dot(model.rows[i], x)), cell(model.row_lower[i]),
                          cell(model.row_upper[i]), price(prices.duals, i)});
  for (int j = 0; j < model.column_count(); ++j)
    table.rows.push_back({"column", model.column_name(j), cell(x[j]), cell(model.lower[j]),
                          cell(model.upper[j]), price(prices.reduced_costs, j)});
  table.write(file);
}

}  // namespace dejamip::cli
