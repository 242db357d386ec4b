#include "techniques/decomposition/decomposition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engines/branch_and_price.hpp"
#include "policy/reading.hpp"

namespace dejamip {
namespace decomposing {
namespace {

constexpr int version = 1;
constexpr std::size_t most_rules = 16;

std::string rule_field(std::size_t k) { return fmt::format("rule.{}", k); }

/// A row of (point, column, value) for each nonzero.
Tensor tensor_of(const SparseMatrix& points) {
  Tensor tensor{{points.nonzeros(), 3}};
  for (int k = 0; k < points.size(); ++k)
    for (const auto& [j, value] : points[k])
      tensor.values.insert(tensor.values.end(), {1.0 * k, 1.0 * j, value});
  return tensor;
}

SparseMatrix points_of(const std::vector<double>& values) {
  require_readable(values.size() % 3 == 0);
  SparseMatrix points;
  std::vector<Entry> point;
  for (std::size_t k = 0; k < values.size(); k += 3) {
    require_readable(values[k + 1] >= 0 && values[k + 1] < 2e9);
    point.push_back({static_cast<int>(values[k + 1]), values[k + 2]});
    if (k + 3 == values.size() || values[k + 3] != values[k]) points.append(std::exchange(point, {}));
  }
  return points;
}

}  // namespace

Part Habit::to_part() const {
  Part part{.name = std::string(decomposition_part), .version = version};
  for (std::size_t k = 0; k < rules.size(); ++k) part.fields[rule_field(k)] = rules[k];
  selector.store(part);
  if (layout) layout->store(part);
  if (start.duals.empty()) return part;
  part.tensors["points"] = tensor_of(start.points);
  part.tensors["duals"] = {{start.duals.size()}, start.duals};
  return part;
}

Habit Habit::from_part(const Part& part) {
  require_readable(part.version == version);
  Habit habit{.selector = Selector::load(part)};
  while (part.fields.contains(rule_field(habit.rules.size())))
    habit.rules.push_back(part.fields.at(rule_field(habit.rules.size())));
  require_readable(habit.rules.size() <= most_rules);
  if (!part.tensors.contains("duals")) return habit;
  habit.start = {points_of(finite_values(part, "points")), finite_values(part, "duals")};
  if (part.fields.contains("structure")) habit.layout = Layout::load(part);
  return habit;
}

std::vector<blocks::Candidate> follow_rules(const Model& model, std::span<const std::string> rules,
                                            const Deadline& deadline) {
  std::vector<blocks::Candidate> found;
  for (const std::string& rule : rules)
    if (!rule.empty() && !deadline.expired())
      std::ranges::move(
          blocks::detect(model, {.most_master_rows = most_master_rows, .rule = rule, .deadline = deadline}),
          std::back_inserter(found));
  return found;
}

ColumnStart renumbered(const ColumnStart& start, const Match& match, int rows) {
  ColumnStart result{.duals = std::vector<double>(rows)};
  for (std::size_t i = 0; i < std::min(start.duals.size(), match.rows.size()); ++i)
    if (match.rows[i] != Match::absent) result.duals[match.rows[i]] = start.duals[i];
  std::vector<Entry> point;
  for (int k = 0; k < start.points.size(); ++k) {
    point.clear();
    for (const auto& [j, value] : start.points[k])
      if (j < match.columns.size() && match.columns[j] != Match::absent)
        point.push_back({match.columns[j], value});
    if (point.size() == start.points[k].size()) result.points.append(point);
  }
  return result;
}

}  // namespace decomposing

int apply_decomposition(const Part& part, const Model& model, Plan& plan) {
  using namespace decomposing;
  const Habit habit = Habit::from_part(part);
  plan.decomposing = 0;
  if (habit.rules.empty()) return 1;
  std::vector<blocks::Candidate> found = follow_rules(model, habit.rules, Deadline(plan.seconds_left));
  if (found.empty()) return 0;
  const JudgedCandidate best = habit.selector.judge.roots.empty()
                                   ? JudgedCandidate{std::move(found.front()), 1}
                                   : habit.selector.rank(model, std::move(found), plan.seconds_left).front();
  if (best.belief < Selector::threshold) return 1;

  const auto advice = std::make_shared<BlockAdvice>(best.decomposition);
  if (const std::optional<Match> matched = habit.layout ? match(*habit.layout, model) : std::nullopt)
    advice->start = renumbered(habit.start, *matched, model.row_count());
  if (plan.recording) {
    const auto note = std::make_shared<Habit>();
    advice->on_root = [note](ColumnStart start) { note->start = std::move(start); };
    plan.recorders.emplace_back([note] { return note->to_part(); });
  }
  plan.hooks.blocks = advice;
  plan.decomposing = best.belief;
  return 1 + advice->start.points.size();
}

}  // namespace dejamip
