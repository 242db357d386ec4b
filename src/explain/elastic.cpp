#include "explain/elastic.hpp"

#include <algorithm>
#include <cmath>

#include "model/check.hpp"

namespace dejamip::explain {
namespace {

/// Of the time, for the search for the least violation. The objective gets the rest.
constexpr double first_share = 0.7;

NearestPlan plan_at(const Model& model, std::vector<double> x) {
  x.resize(model.column_count());
  NearestPlan plan{.x = std::move(x)};
  for (int i = 0; i < model.row_count(); ++i) {
    const double activity = dot(model.rows[i], plan.x);
    const double noise = std::max(feasibility_tolerance, 1e-12 * std::abs(activity));
    for (const double amount :
         {std::min(0.0, activity - model.row_lower[i]), std::max(0.0, activity - model.row_upper[i])}) {
      if (std::abs(amount) <= noise) continue;
      plan.misses.push_back({i, amount});
      plan.violation += std::abs(amount);
    }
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
  const auto add_row = [&](double lower, int i, double upper) {
    std::vector<Entry> entries(model.rows[i].begin(), model.rows[i].end());
    for (const auto& [side, sign] : {std::pair{lower, 1.0}, {upper, -1.0}})
      if (std::isfinite(side))
        entries.push_back({elastic.add_column(1, 0, infinity, ColumnType::continuous), sign});
    elastic.add_row(lower, entries, upper);
  };
  const auto crossed = [&](int i) { return model.row_lower[i] > model.row_upper[i]; };
  for (int i = 0; i < model.row_count(); ++i)
    add_row(model.row_lower[i], i, crossed(i) ? infinity : model.row_upper[i]);
  for (int i = 0; i < model.row_count(); ++i)
    if (crossed(i)) add_row(-infinity, i, model.row_upper[i]);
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
  NearestPlan plan = plan_at(model, (second.objective ? second : first).solutions.front());
  plan.least = first.status == Status::optimal;
  plan.best = second.status == Status::optimal;
  return plan;
}

}  // namespace dejamip::explain
