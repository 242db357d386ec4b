#include "solve/advice.hpp"

#include <algorithm>
#include <cmath>

#include "model/check.hpp"
#include "solve/repair.hpp"

namespace dejamip {
namespace {

constexpr std::int64_t mending_nodes = 100;

/// SCIP and HiGHS count no work, so they are charged by the node, and for the rest as this many nodes.
constexpr double nodes_per_root = 200, nodes_per_lp = 20;
double work_per_node(const Model& model) { return 2e-4 + 2e-8 * model.rows.nonzeros(); }

/// The values of `start` that stay when every column of a violated row is set free.
std::vector<Entry> untroubled_values(const Model& model, std::span<const double> start) {
  std::vector<bool> troubled(model.column_count());
  for (int i = 0; i < model.row_count(); ++i) {
    const double activity = dot(model.rows[i], start);
    const double leeway = feasibility_tolerance * std::max(1.0, std::abs(activity));
    if (!(activity >= model.row_lower[i] - leeway && activity <= model.row_upper[i] + leeway))
      for (const Entry& entry : model.rows[i]) troubled[entry.index] = true;
  }
  std::vector<Entry> values;
  for (int j = 0; j < model.column_count(); ++j)
    if (!troubled[j]) values.push_back({j, std::round(start[j])});
  return values;
}

/// The model with the distance of its integers from `start` as the objective. Columns are added at the end.
Model nearest_to(Model model, std::span<const double> start) {
  model.quadratic_cost.clear();
  std::ranges::fill(model.cost, 0);
  for (int j = 0; j < start.size(); ++j) {
    const double value = std::round(start[j]);
    if (model.type[j] != ColumnType::integer || !std::isfinite(value)) continue;
    if (value <= model.lower[j] || value >= model.upper[j]) {
      model.cost[j] = value <= model.lower[j] ? 1 : -1;
      continue;
    }
    const int distance = model.add_column(1, 0, infinity, ColumnType::continuous);
    model.add_row(-infinity, std::vector<Entry>{{j, 1}, {distance, -1}}, value);
    model.add_row(value, std::vector<Entry>{{j, 1}, {distance, 1}}, infinity);
  }
  return model;
}

}  // namespace

AdviceFollower::AdviceFollower(const Task& task)
    : task_{.model = task.model, .incumbents = task.incumbents, .limits = task.limits, .seed = task.seed},
      work_left_(5 + 2e-5 * task.model.rows.nonzeros()) {
  task_.limits.deadline = task.limits.deadline.within(task.limits.deadline.remaining() / 3);
}

bool AdviceFollower::try_start(std::span<const double> start) {
  if (start.size() != task_.model.column_count()) return false;
  std::vector<double> rounded(start.begin(), start.end());
  round_integers(task_.model, rounded);
  const bool feasible = worst_violation(task_.model, rounded).acceptable() && task_.incumbents.offer(rounded);
  work_left_ -= nodes_per_lp * work_per_node(task_.model);
  const auto completed = complete(task_.model, rounded, task_.limits.deadline);
  return (completed && task_.incumbents.offer(*completed)) || feasible;
}

bool AdviceFollower::mend_start(std::span<const double> start) {
  const Model& model = task_.model;
  if (start.size() != model.column_count() || model.integer_count() == 0) return false;
  bool mended = false;
  const auto take = [&](const Incumbents::Solution& solution) {
    mended |= task_.incumbents.offer(std::span(solution.x).first(start.size())).has_value();
  };
  const auto search_on = [&](const Model& searched, std::span<const Range> ranges) {
    Incumbents found(searched, 1, {}, take);
    search_within({.model = searched, .incumbents = found, .limits = task_.limits, .seed = task_.seed},
                  ranges, mending_nodes);
    return found.best();
  };

  // Freeing most of the integers would make this the whole search over again.
  const std::vector<Range> kept = ranges_of(untroubled_values(model, start));
  if (2 * kept.size() >= model.integer_count()) search_on(model, kept);
  if (mended || exhausted()) return mended;
  if (const auto nearest = search_on(nearest_to(model, start), {}))
    try_start(std::span(nearest->x).first(start.size()));
  return mended;
}

void AdviceFollower::search(const Neighbourhood& neighbourhood) {
  std::vector<Entry> fixings;
  fixings.reserve(neighbourhood.ranges.size());
  for (const Range& range : neighbourhood.ranges) fixings.push_back({range.column, range.lower});
  search_within(task_, ranges_of(fixings), neighbourhood.node_limit);
}

std::vector<Range> AdviceFollower::ranges_of(std::span<const Entry> fixings) const {
  const Model& model = task_.model;
  std::vector<Range> ranges;
  for (const auto& [j, value] : fixings) {
    if (j < 0 || j >= model.column_count() || !model.is_integer(j) || !std::isfinite(value)) continue;
    const bool off = value == 0 && model.type[j] == ColumnType::semiinteger;
    if (off || (value == std::round(value) && value >= model.lower[j] && value <= model.upper[j]))
      ranges.push_back({j, value, value});
  }
  return ranges;
}

void AdviceFollower::search_within(const Task& parent, std::span<const Range> ranges, std::int64_t nodes) {
  if (exhausted()) return;
  const Restriction part(parent.model, ranges);
  part.search(
      parent, [&](Task& task) { return run_sub_mip(task, nodes); },
      repair_by_completing(part.model(), parent.limits.deadline));
}

Outcome AdviceFollower::run_sub_mip(Task& task, std::int64_t nodes) {
  Outcome outcome;
  for (const Engine* engine : {&native_engine(), &highs_engine(), &scip_engine()}) {
    if (outcome.stop != Stop::gave_up || exhausted()) break;
    if (!engine->supports(task.model)) continue;
    const bool counts_work = engine == &native_engine();
    const double price = work_per_node(task.model);
    task.limits.work = work_left_;
    task.limits.nodes =
        counts_work ? nodes : std::min(nodes, 1 + static_cast<std::int64_t>(work_left_ / price));
    outcome = engine->run(task);
    work_left_ -= counts_work ? price + outcome.work : price * (nodes_per_root + outcome.nodes);
  }
  return outcome;
}

}  // namespace dejamip
