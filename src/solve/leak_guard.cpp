#include "solve/leak_guard.hpp"

#include <algorithm>
#include <cmath>

#include "engines/restriction.hpp"
#include "engines/verdict.hpp"
#include "model/check.hpp"
#include "solve/repair.hpp"

namespace dejamip {
namespace {

/// Each split fixes a column or narrows its bounds; this ends the descent on an unbounded one.
constexpr int deepest_split = 200;

/// The unfixed integer column whose rounding moves a row or the objective most. If all are whole, as they are
/// when presolving did the rounding, the one with the largest entry in the most violated row.
std::optional<int> leaking_column(const Model& model, std::span<const double> x) {
  std::optional<int> column;
  double largest = 0;
  const auto note = [&](int j, double leak) {
    if (!model.is_integer(j) || model.lower[j] == model.upper[j] || !std::isfinite(x[j]) || !(leak > largest))
      return;
    column = j;
    largest = leak;
  };
  const auto error = [&](int j) { return std::abs(x[j] - std::round(x[j])); };
  for (int j = 0; j < model.column_count(); ++j) note(j, error(j) * std::max(1.0, std::abs(model.cost[j])));
  for (int i = 0; i < model.row_count(); ++i)
    for (const auto& [j, value] : model.rows[i]) note(j, error(j) * std::abs(value));

  const Violation worst = worst_violation(model, x);
  if (largest < feasibility_tolerance && worst.kind == Violation::Kind::row && !worst.acceptable())
    for (const auto& [j, value] : model.rows[worst.index]) note(j, std::abs(value));
  return column;
}

Outcome guarded(const Engine& engine, const Task& task, int depth);

Outcome split(const Engine& engine, const Task& task, int column, double value, int depth) {
  Outcome all{.stop = Stop::finished, .bound = infinity, .counts = {{"leak splits", 1}}};
  for (const Range& range : {Range{column, value, value}, Range{column, value + 1, infinity},
                             Range{column, -infinity, value - 1}}) {
    const Restriction part(task.model, {&range, 1});
    const auto run = [&](Task& child) {
      child.settings = task.settings;
      child.threads = task.threads;
      child.deterministic = task.deterministic;
      return guarded(engine, child, depth + 1);
    };
    const Outcome outcome = part.search(task, run, repair_by_completing(part.model(), task.limits.deadline));
    const Stop stop = all.stop == Stop::finished ? outcome.stop : all.stop;
    const double bound = std::min(all.bound, outcome.bound);
    all = combine(all, outcome);
    all.stop = stop;
    all.bound = bound;
  }
  // These are by the columns of the last part.
  all.pseudocosts.clear();
  all.disputed.clear();
  return all;
}

Outcome guarded(const Engine& engine, const Task& task, int depth) {
  if (auto settled = settle_at_sight(task)) return *std::move(settled);
  Outcome first = judge(task, engine.run(task));
  if (first.disputed.empty()) return first;

  Task strict = task;
  strict.strict = true;
  Outcome second = judge(task, combine(first, engine.run(strict)));
  ++second.counts["strict searches"];
  if (second.stop != Stop::gave_up || depth == deepest_split) return second;

  const std::vector<double>& x = second.disputed.empty() ? first.disputed : second.disputed;
  const std::optional<int> column = leaking_column(task.model, x);
  if (!column) return second;
  return judge(task, combine(second, split(engine, task, *column, std::round(x[*column]), depth)));
}

}  // namespace

Outcome run_guarded(const Engine& engine, const Task& task) { return guarded(engine, task, 0); }

Outcome combine(const Outcome& earlier, Outcome later) {
  later.bound = std::max(later.bound, earlier.bound);
  later.nodes += earlier.nodes;
  later.work += earlier.work;
  for (const auto& [phase, seconds] : earlier.seconds) later.seconds[phase] += seconds;
  for (const auto& [event, count] : earlier.counts) later.counts[event] += count;
  if (later.pseudocosts.empty()) later.pseudocosts = earlier.pseudocosts;
  return later;
}

}  // namespace dejamip
