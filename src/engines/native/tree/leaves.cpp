// The ways in which a node ends: closed, left, put off, handed over, or with a solution.
#include "engines/native/tree/search.hpp"

namespace dejamip::native {
namespace {

/// With more numerical failures than this, another engine is better off with the whole model.
constexpr int most_hand_overs = 30;

}  // namespace

void Search::close(const Node& node, double bound) {
  if (!exact()) return;
  worker_.tally.closed_weight += node.weight;
  worker_.tally.closed_bound = std::min(worker_.tally.closed_bound, bound);
}

void Search::abandon(const Node& node) {
  if (!exact()) return;
  trip_.optimum_left_open |= holds_known_optimum();
  worker_.tally.abandoned_bound = std::min(worker_.tally.abandoned_bound, node.bound);
}

void Search::put_off(const Node& node) {
  if (!exact()) return;
  trip_.optimum_left_open |= holds_known_optimum();
  const Problem* root = &problem_;
  while (root->parent != nullptr) root = root->parent;
  const std::vector<double> lower = problem_.lift(lp_.box().lower, &Box::lower);
  const std::vector<double> upper = problem_.lift(lp_.box().upper, &Box::upper);
  OpenNode open{node.bound, node.weight, node.depth, node.doubt};
  for (int j = 0; j < root->columns; ++j) {
    const bool raised = lower[j] > root->box.lower[j], lowered = upper[j] < root->box.upper[j];
    if (lower[j] == upper[j] && raised != lowered) {
      open.fixed.push_back(2 * j + raised);
    } else if (raised || lowered) {
      open.changes.push_back({j, lower[j], upper[j]});
    }
  }
  open.fixed.shrink_to_fit();
  open.basis = lp_.basis();
  for (int& j : open.basis.columns) j = problem_.root_column[j];
  for (int& j : open.basis.at_upper) j = problem_.root_column[j];
  for (int& i : open.basis.rows) i = problem_.root_row[i];
  worker_.operations += 500 + 8.0 * root->columns;
  worker_.queue.push(std::move(open));
}

/// Gives a node whose LP cannot be trusted to HiGHS.
void Search::hand_over(const Node& node) {
  if (!exact()) return;
  const auto give_up = [&] {
    if (!worker_.stop)
      worker_.stop = worker_.goal.task.limits.deadline.expired() ? Stop::limit : Stop::gave_up;
    abandon(node);
  };
  if (++worker_.tally.events[hand_overs] > most_hand_overs || node.depth == 0) return give_up();
  Model model = problem_.to_model(lp_.box());
  const double offset = std::exchange(model.offset, 0);
  Incumbents found(model);
  const Limits limits{worker_.goal.task.limits.deadline, Gap{0, 1e-7}, 1000};
  const Outcome outcome = highs_engine().run({model, found, limits, {}, {}, worker_.cutoff - offset});
  if (const auto best = found.best()) worker_.offer(problem_.lift(best->x.data()));
  worker_.operations += 1e6 + 1e3 * problem_.nonzeros;
  const bool nothing_better = found.objective() + offset >= worker_.cutoff;
  if (outcome.stop != Stop::finished || !nothing_better) return give_up();
  close(node, std::max(worker_.cutoff, outcome.bound + offset));
}

/// Scaling can magnify what the LP tolerates, so the continuous columns are solved again, finely, with the
/// integers fixed at whole values.
std::optional<double> Search::offer_point() {
  std::vector<double> x = lp_.point();
  for (int j = 0; j < problem_.integers; ++j) x[j] = std::round(x[j]);
  if (problem_.integers < problem_.columns) {
    const Simplex::Checkpoint checkpoint = lp_.save();
    for (int j = 0; j < problem_.integers; ++j) lp_.set_bounds(j, x[j], x[j]);
    lp_.refresh_values();
    if (lp_.solve(infinity, 200, 1e-11) == LpStatus::optimal) x = lp_.point();
    lp_.restore(checkpoint);
    lp_.release(checkpoint);
  }
  return worker_.offer(problem_.lift(x.data()));
}

/// The LP's point is whole within the tolerance. That ends the node only if the point survives rounding with
/// the value that was proven; a big-M row can leak through a column that is all but zero.
std::optional<Search::Split> Search::finish_integral(Node& node) {
  for (int attempt = 0; attempt < 2; ++attempt) {
    lp_.refresh_values();
    const std::optional<double> objective = offer_point();
    const double rounding = 1e-9 * (std::abs(node.bound) + std::abs(problem_.offset) + problem_.cost_unit);
    if (!exact() || node.bound >= worker_.cutoff ||
        (objective && *objective <= node.bound + rounding && std::isfinite(node.bound))) {
      close(node, objective ? std::max(node.bound, std::min(*objective, node.bound + rounding)) : node.bound);
      return std::nullopt;
    }
    lp_.refactor();
    node.expected_work = 0;
    if (!bound_node(node)) return std::nullopt;
    list_candidates(1e-11);
    if (!worker_.candidates.empty()) return rank_roundings(Dive::pseudocost).front();
  }
  hand_over(node);
  return std::nullopt;
}

/// Offers the point if every fractional column can be rounded in a direction that no row objects to.
void Search::round_by_locks() {
  const Goal& goal = worker_.goal;
  const auto rounded = [&](const Worker::Candidate& candidate) {
    const int j = problem_.root_column[candidate.column];
    const bool up =
        goal.locks(j, true) == 0 && (goal.locks(j, false) > 0 || problem_.cost[candidate.column] < 0);
    return goal.locks(j, up) > 0 ? infinity : std::floor(candidate.value) + up;
  };
  double objective = lp_.objective();
  for (const auto& candidate : worker_.candidates) {
    const double value = rounded(candidate);
    if (value == infinity) return;
    objective += problem_.cost[candidate.column] * (value - candidate.value);
    if (objective >= worker_.cutoff) return;
  }
  std::vector<double> x = lp_.point();
  for (const auto& candidate : worker_.candidates) x[candidate.column] = rounded(candidate);
  ++worker_.tally.events[roundings];
  worker_.offer(problem_.lift(x.data()));
}

bool Search::holds_known_optimum() const {
  if (worker_.goal.known_optimum().empty()) return false;
  const std::vector<double> lower = problem_.lift(lp_.box().lower, &Box::lower);
  const std::vector<double> upper = problem_.lift(lp_.box().upper, &Box::upper);
  const std::vector<double>& x = worker_.goal.known_optimum();
  for (int j = 0; j < x.size() && worker_.goal.stage.model.is_integer(j); ++j)
    if (x[j] < lower[j] - 0.5 || x[j] > upper[j] + 0.5) return false;
  return true;
}

}  // namespace dejamip::native
