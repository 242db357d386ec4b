#include "nn/lesson.hpp"

#include <set>

#include "nn/plan.hpp"
#include "nn/require.hpp"

namespace dejamip::nn {
namespace {

void check_numbers(const Graph& graph) {
  for (const auto& [side, other] : {std::pair{Side::columns, Side::rows}, {Side::rows, Side::columns}}) {
    const Edges& edges = edges_of(graph, side);
    require(all_finite(nodes_of(graph, side).values) && all_finite(edges.value), "a feature is not finite");
    require(
        std::ranges::is_sorted(edges.start) && all_within(edges.target, 0, nodes_of(graph, other).rows - 1),
        "an edge leads out of its graph");
  }
}

void check_choices(const Shape& shape, const Example& example) {
  const auto& [start, column, features] = example.choices;
  require(start.front() == 0 && start.back() == column.size() &&
              std::ranges::adjacent_find(start, std::greater_equal{}) == start.end(),
          "an example's nodes do not fit its candidates");
  require(!shape.has_graph() || all_within(column, 0, example.graph->columns.rows - 1),
          "a candidate is no column of its graph");
  require(!shape.has_scorer() || features.has_size(start.back(), shape.scorer.features),
          "the candidates' features do not fit the scorer");
  require(all_finite(features.values), "a feature is not finite");
}

}  // namespace

bool has_labels(const Example& example) { return !all_within(example.weights.values, 0, 0); }

void check(const Lesson& lesson) {
  const Plan plan(lesson.shape);
  const int predictions = lesson.predictions();
  require(predictions > 0, "the selective heads leave no output for a prediction");
  require(all_within(lesson.coverages, 0, 1), "a coverage is not between 0 and 1");
  require(lesson.steps >= 0, "the number of steps is negative");
  if (lesson.start) {
    require(lesson.start->shape == lesson.shape, "the network to start from has another shape");
    plan.check(lesson.start->weights);
  }
  require(lesson.has_choices() ? lesson.coverages.empty() : !lesson.shape.has_scorer(),
          "a scorer learns from choices, which have no selective heads");
  std::set<const Graph*> checked;
  for (const Example& example : lesson.examples) {
    const auto& [graph, targets, weights, choices] = example;
    require((graph != nullptr) == lesson.shape.has_graph(), "an example has no graph, or one of no use");
    if (graph && checked.insert(graph.get()).second) {
      plan.check(*graph);
      check_numbers(*graph);
    }
    require((choices.nodes() > 0) == lesson.has_choices(), "only some examples have choices");
    if (lesson.has_choices()) check_choices(lesson.shape, example);
    const int columns = lesson.has_choices() ? choices.start.back() : graph->columns.rows;
    require(targets.has_size(columns, predictions) && weights.has_size(columns, predictions),
            "an example's labels do not fit its graph and the predictions");
    require(all_within(targets.values, 0, 1), "a target is not between 0 and 1");
    require(all_within(weights.values, 0, largest_float), "a label's weight is negative or not finite");
  }
  require(std::ranges::any_of(lesson.examples, has_labels), "no example has a label");
}

double step_seconds(const Shape& shape, const Graph& graph, int candidates) {
  // Fitted to `network_benchmark` on one core with AVX-512.
  constexpr double per_operation = 1.2e-5, per_multiply = 2e-11, per_value = 3e-10, per_message = 7e-11;
  constexpr double per_logit = 5e-9, cached_values = 8e6, uncached_slowdown = 1.5;
  const Plan plan(shape);
  double seconds = per_logit * graph.columns.rows * shape.outputs, all_values = 0;
  for (const Plan::Step& step : plan.steps()) {
    const double values =
        1.0 * (step.side == Side::candidates ? candidates : nodes_of(graph, step.side).rows) * step.width;
    all_values += values;
    if (step.kind == Plan::Step::Kind::dense)
      seconds += per_multiply * values * (plan.width_of(step.input) + plan.width_of(step.second));
    if (step.kind == Plan::Step::Kind::messages)
      seconds += per_message * graph.by_row.target.size() * step.width;
  }
  seconds += per_value * all_values;
  return per_operation * plan.steps().size() +
         seconds * (1 + uncached_slowdown * all_values / (all_values + cached_values));
}

double step_seconds(const Shape& shape, const Example& example) {
  constexpr double per_choice_loss = 1.5e-4, per_candidate = 4e-8;
  const int candidates = example.choices.start.back();
  static const Graph no_graph;
  return step_seconds(shape, example.graph ? *example.graph : no_graph, candidates) +
         (candidates > 0 ? per_choice_loss + per_candidate * candidates : 0);
}

}  // namespace dejamip::nn
