#include "solve/primal/advice.hpp"

#include <algorithm>
#include <cmath>
#include <future>

#include "model/breach.hpp"
#include "model/check.hpp"
#include "solve/repair.hpp"

namespace dejamip {
namespace {

constexpr std::int64_t mending_nodes = 100;

/// What completing a start is charged, in a peer's nodes.
constexpr double nodes_per_lp = 20;

bool is_usable(const Range& range, const Model& model) {
  const auto [j, lower, upper] = range;
  if (j < 0 || j >= model.column_count() || !model.is_integer(j) || !std::isfinite(lower + upper))
    return false;
  if (lower == 0 && upper == 0 && model.type[j] == ColumnType::semiinteger) return true;
  return lower == std::round(lower) && upper == std::round(upper) &&
         std::max(lower, model.lower[j]) <= std::min(upper, model.upper[j]);
}

/// The values of `start` that stay when every column of a violated row is set free.
std::vector<Range> untroubled_values(const Model& model, std::span<const double> start) {
  std::vector<bool> troubled(model.column_count());
  for (int i = 0; i < model.row_count(); ++i) {
    if (!(breach(model.row_lower[i], dot(model.rows[i], start), model.row_upper[i]) <= feasibility_tolerance))
      for (const Entry& entry : model.rows[i]) troubled[entry.index] = true;
  }
  std::vector<Range> values;
  for (int j = 0; j < model.column_count(); ++j)
    if (const Range fixing{j, std::round(start[j]), std::round(start[j])};
        !troubled[j] && is_usable(fixing, model))
      values.push_back(fixing);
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

Task plain_task(const Task& task, const Model& model) {
  return {.model = model,
          .incumbents = task.incumbents,
          .limits = task.limits,
          .threads = task.threads,
          .deterministic = task.deterministic,
          .seed = task.seed};
}

AdviceFollower::AdviceFollower(const Task& task, WorkingModel& working)
    : task_(plain_task(task, task.model)),
      working_(working),
      work_left_(5 + 2e-5 * task.model.rows.nonzeros()) {
  task_.limits.deadline = task.limits.deadline.within(task.limits.deadline.remaining() / 3);
}

bool AdviceFollower::try_start(std::span<const double> start) {
  if (start.size() != task_.model.column_count()) return false;
  std::vector<double> rounded(start.begin(), start.end());
  round_integers(task_.model, rounded);
  const bool feasible = worst_violation(task_.model, rounded).acceptable() && task_.incumbents.offer(rounded);
  work_left_ -= nodes_per_lp * work_per_node(*working_.current());
  const auto completed = working_.complete(rounded, task_.limits.deadline);
  return (completed && task_.incumbents.offer(*completed)) || feasible;
}

bool AdviceFollower::mend_start(std::span<const double> start) {
  const std::shared_ptr<const Model> current = working_.current();
  const Model& model = *current;
  if (start.size() != model.column_count() || model.integer_count() == 0) return false;
  bool mended = false;
  const auto take = [&](const Incumbents::Solution& solution) {
    mended |= task_.incumbents.offer(std::span(solution.x).first(start.size())).has_value();
  };
  const auto search_on = [&](const Model& searched, std::vector<Range> ranges) {
    Incumbents found(searched, 1, {}, take);
    search_within({.model = searched,
                   .incumbents = found,
                   .limits = task_.limits,
                   .deterministic = task_.deterministic,
                   .seed = task_.seed},
                  {.ranges = std::move(ranges), .nodes = mending_nodes});
    return found.best();
  };

  // Freeing most of the integers would make this the whole search over again.
  const std::vector<Range> kept = untroubled_values(model, start);
  if (2 * kept.size() >= model.integer_count()) search_on(model, kept);
  if (mended || exhausted()) return mended;
  if (const auto nearest = search_on(nearest_to(model, start), {}))
    try_start(std::span(nearest->x).first(start.size()));
  return mended;
}

SubMip AdviceFollower::sub_mip_of(const Neighbourhood& neighbourhood) {
  const Model& model = task_.model;
  SubMip sub_mip{.radius = neighbourhood.radius, .nodes = neighbourhood.node_limit};
  std::vector<bool> centred(model.column_count());
  for (const Range& range : neighbourhood.ranges) {
    if (!is_usable(range, model)) continue;
    if (neighbourhood.radius <= 0) {
      sub_mip.ranges.push_back(range);
    } else if (model.is_binary(range.column) && range.lower == range.upper && !centred[range.column]) {
      centred[range.column] = true;
      sub_mip.centre.push_back({range.column, range.lower});
    }
  }
  if (sub_mip.ranges.empty() || !model.is_plain()) return sub_mip;
  std::call_once(propagator_made_, [&] { propagator_.emplace(*working_.current()); });
  sub_mip.ranges = propagator_->impose(sub_mip.ranges, task_.limits.deadline);
  return sub_mip;
}

bool AdviceFollower::search(const Neighbourhood& neighbourhood, double work) {
  if (exhausted()) return false;
  SubMip sub_mip = sub_mip_of(neighbourhood);
  sub_mip.work = work;
  const std::shared_ptr<const Model> model = working_.current();
  return search_within(plain_task(task_, *model), std::move(sub_mip));
}

bool AdviceFollower::search_within(const Task& parent, SubMip sub_mip) {
  if (exhausted()) return false;
  sub_mip.work = std::min(sub_mip.work, work_left_.load());
  const Searched searched = search_sub_mip(parent, sub_mip);
  work_left_ -= searched.work;
  return searched.exhausted;
}

/// Once one is too large for its work, or half of that has gone by with no gain, those after it are tried
/// only for want of any solution.
void AdviceFollower::search_in_turn(std::span<const Neighbourhood> neighbourhoods, const Diver& diver) {
  std::atomic<std::size_t> next = 0;
  std::atomic<double> left_at_gain = work_left_.load();
  const auto take_turns = [&] {
    for (std::size_t k = next++; k < neighbourhoods.size(); k = next++) {
      if (diver.meter) ++diver.meter->calls;
      const double before = task_.incumbents.objective();
      const bool done = search(neighbourhoods[k], diver.work);
      if (!task_.limits.gap.closed(before, task_.incumbents.objective())) left_at_gain = work_left_.load();
      if ((!done || left_at_gain - work_left_ > diver.work / 2) && task_.incumbents.objective() < infinity)
        next = neighbourhoods.size();
    }
  };
  std::vector<std::future<void>> others;
  const std::size_t threads =
      task_.deterministic ? 1 : std::min<std::size_t>(task_.threads, neighbourhoods.size());
  while (others.size() + 1 < threads) others.push_back(std::async(std::launch::async, take_turns));
  take_turns();
  for (std::future<void>& other : others) other.get();
}

std::vector<double> AdviceFollower::dive(const Diver& diver) {
  if (!diver.propose || exhausted()) return {};
  const Metered metered(diver.meter);
  Dive dive = diver.propose({});
  // With better advice to come, only the quickest search is worth making now.
  if (diver.wants_relaxation && dive.neighbourhoods.size() > 1) dive.neighbourhoods.resize(1);
  search_in_turn(dive.neighbourhoods, diver);
  if (!diver.wants_relaxation) return dive.expected;
  const Relaxation relaxation = working_.relaxation(task_.limits.deadline);
  if (!relaxation.known()) return dive.expected;
  dive = diver.propose(relaxation);
  search_in_turn(dive.neighbourhoods, diver);
  return dive.expected;
}

}  // namespace dejamip
