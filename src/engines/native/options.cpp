#include "engines/native/options.hpp"

#include <algorithm>

namespace dejamip::native {

std::vector<Knob> knobs() {
  const std::vector<std::string> on{"on", "off"};
  return {
      {"presolve", Phase::presolve, {"auto", "off", "light", "full"}},
      {"restarts", Phase::presolve, on},
      {"propagation", Phase::tree, {"auto", "off", "on"}},
      {"cuts", Phase::cuts, {"auto", "off", "few", "many"}},
      {"gomory", Phase::cuts, on},
      {"mir", Phase::cuts, on},
      {"knapsack-cover", Phase::cuts, on},
      {"flow-cover", Phase::cuts, on},
      {"clique", Phase::cuts, on},
      {"zero-half", Phase::cuts, on},
      {"branching", Phase::branching, {"reliability", "pseudocost", "strong", "penalty"}},
      {"reliability", Phase::branching, {"4", "1", "16", "64"}},
      {"strong-pivots", Phase::branching, {"10", "3", "30", "100"}},
      {"lookahead", Phase::branching, {"8", "3", "20"}},
      {"child", Phase::tree, {"cheaper", "up", "down", "nearer", "incumbent"}},
      {"nodes", Phase::tree, {"hybrid", "depth-first", "best-bound"}},
      {"plunge", Phase::tree, {"0.5", "0.25", "0.1"}},
      {"heuristics", Phase::heuristics, {"some", "off", "few", "many"}},
      {"rounding", Phase::heuristics, on},
      {"diving", Phase::heuristics, on},
      {"local-search", Phase::heuristics, on},
      {"rins", Phase::heuristics, on},
      {"rens", Phase::heuristics, on},
  };
}

std::vector<Preset> presets() {
  return {
      {"default", {}},
      {"lean", {{"presolve", "off"}, {"cuts", "off"}, {"reliability", "1"}, {"heuristics", "few"}}},
      {"packing", {{"presolve", "off"}, {"cuts", "off"}, {"child", "up"}}},
      {"dense", {{"presolve", "off"}, {"cuts", "off"}, {"branching", "pseudocost"}, {"heuristics", "few"}}},
      {"cuts", {{"presolve", "full"}, {"cuts", "many"}}},
  };
}

Options read_options(const Settings& settings, const Model& model) {
  const auto value = [&](std::string_view knob) -> const std::string& {
    return choice(native_engine(), settings, knob);
  };
  const auto on = [&](std::string_view knob) { return value(knob) == "on"; };
  // The result that stands where the knob's value stands in its list.
  const auto pick = [&]<class T>(std::string_view knob, std::initializer_list<T> results) {
    const auto& values = std::ranges::find(native_engine().knobs, knob, &Knob::name)->values;
    return results.begin()[std::ranges::find(values, value(knob)) - values.begin()];
  };
  // In a dense model every bound change touches most rows, and few rows are ever tight enough to imply one.
  const bool dense = model.rows.nonzeros() > 0.3 * model.row_count() * model.column_count();
  return {
      .presolve = pick("presolve", {Presolve::automatic, Presolve::off, Presolve::light, Presolve::full}),
      .restarts = on("restarts"),
      .propagation = pick("propagation", {!dense, false, true}),
      .cut_rounds = pick("cuts", {40, 0, 4, 100}),
      .cut_payoff = pick("cuts", {0.1, 0.0, 0.0, 0.0}),
      .cuts = {on("gomory"), on("mir"), on("knapsack-cover"), on("flow-cover"), on("clique"),
               on("zero-half")},
      .branching = pick("branching", {Branching::reliability, Branching::pseudocost, Branching::strong,
                                      Branching::penalty}),
      .reliability = std::stoi(value("reliability")),
      .strong_pivots = std::stoi(value("strong-pivots")),
      .lookahead = std::stoi(value("lookahead")),
      .child = pick("child", {Child::cheaper, Child::up, Child::down, Child::nearer, Child::incumbent}),
      .jump_share = pick("nodes", {0.1, 0.0, 0.6}),
      .plunge = std::stod(value("plunge")),
      .heuristic_share = pick("heuristics", {usual_heuristic_share, 0.0, 0.02, 0.3}),
      .rounding = on("rounding"),
      .diving = on("diving"),
      .local_search = on("local-search"),
      .rins = on("rins"),
      .rens = on("rens"),
  };
}

}  // namespace dejamip::native
