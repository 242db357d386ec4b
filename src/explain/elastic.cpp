#include "explain/elastic.hpp"

#include <algorithm>
#include <cmath>

#include "model/check.hpp"

namespace dejamip::explain {
namespace {

/// Of the time, for the search for the least violation. The objective gets the rest.
constexpr double first_share = 0.7;

NearestPlan plan_at(const Model& model, std::vector<double> x, bool least) {
  x.resize(model.column_count());
  NearestPlan plan{.x = std::move(x), .least = least};
  for (int i = 0; i < model.row_count(); ++i) {
    const double activity = dot(model.rows[i], plan.x);
    const double side =
        activity > model.row_upper[i] ? model.row_upper[i] : std::max(activity, model.row_lower[i]);
    if (std::abs(activity - side) <= feasibility_tolerance * std::max(1.0, std::abs(side))) continue;
    plan.misses.push_back({i, activity - side});
    plan.violation += std::abs(activity - side);
  }
  std::ranges::stable_sort(plan.misses, std::greater{},
                           [](const Miss& miss) { return std::abs(miss.amount); });
  return plan;
}

}  // namespace

Model elastic_form(const Model& model) {
  Model elastic{.cost = std::vector<double>(model.column_count()),
                .lower = model.lower,
                .upper = model.upper,
                .type = model.type};
  for (int i = 0; i < model.row_count(); ++i) {
    std::vector<Entry> entries(model.rows[i].begin(), model.rows[i].end());
    for (const auto& [side, sign] : {std::pair{model.row_lower[i], 1.0}, {model.row_upper[i], -1.0}})
      if (std::isfinite(side))
        entries.push_back({elastic.add_column(1, 0, infinity, ColumnType::continuous), sign});
    elastic.add_row(model.row_lower[i], entries, model.row_upper[i]);
  }
  return elastic;
}

std::optional<NearestPlan> least_violation(const Model& model, const SolveOptions& options) {
  Model elastic = elastic_form(model);
  SolveOptions own{.deadline = options.deadline.within(first_share * options.deadline.remaining()),
                   .gap = options.gap,
                   .threads = options.threads,
                   .seed = options.seed,
                   .memory_bytes = options.memory_bytes,
                   .deterministic = options.deterministic};
  const Result first = solve(elastic, own).result;
  if (!first.objective) return std::nullopt;

  std::vector<Entry> total;
  for (int j = model.column_count(); j < elastic.column_count(); ++j) total.push_back({j, 1});
  elastic.add_row(-infinity, total, *first.objective * (1 + 1e-9));
  elastic.maximize = model.maximize;
  std::ranges::fill(elastic.cost, 0);
  std::ranges::copy(model.cost, elastic.cost.begin());
  own.deadline = options.deadline;
  own.starts = first.solutions;
  const Result second = solve(elastic, own).result;
  return plan_at(model, (second.objective ? second : first).solutions.front(),
                 first.status == Status::optimal);
}

}  // namespace dejamip::explain
