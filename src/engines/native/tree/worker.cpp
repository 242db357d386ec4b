#include "engines/native/tree/worker.hpp"

#include <tuple>

namespace dejamip::native {

void Tally::add(const Tally& other) {
  nodes += other.nodes;
  closed_weight += other.closed_weight;
  closed_bound = std::min(closed_bound, other.closed_bound);
  abandoned_bound = std::min(abandoned_bound, other.abandoned_bound);
  branching += other.branching;
  heuristics += other.heuristics;
  setups += other.setups;
  for (int event = 0; event < event_count; ++event) events[event] += other.events[event];
}

Worker::Worker(const Goal& goal, unsigned seed, std::size_t arena_limit)
    : goal(goal),
      options(goal.options),
      pseudocosts(goal.stage.model.column_count()),
      seed(seed),
      arena_limit(arena_limit),
      cutoff(goal.cutoff(infinity)),
      indices(padded(goal.stage.model.column_count())) {
  deadline = &goal.task.limits.deadline;
  catch_up();
}

std::optional<double> Worker::offer(std::vector<double> x) {
  operations += 2000 + 10.0 * goal.task.model.rows.nonzeros();
  const std::optional<double> objective = incumbents_->offer(goal.stage.expand(x));
  if (objective && *objective < best) {
    best = *objective;
    cutoff = goal.cutoff(best);
    guide = std::move(x);
    improved_at = operations;
  }
  return objective;
}

void Worker::catch_up() {
  if (goal.task.incumbents.objective() >= best) return;
  best = goal.task.incumbents.objective();
  cutoff = goal.cutoff(best);
  guide = goal.guide();
  improved_at = operations;
}

Worker::Rehearsal Worker::rehearse(const std::function<void()>& heuristic) {
  auto state = std::tie(tally, pseudocosts, seed, best, cutoff, guide, improved_at, operations, on_poll,
                        next_poll_, incumbents_);
  auto saved = std::apply([](const auto&... values) { return std::tuple(values...); }, state);
  const double start = operations;
  Incumbents found(goal.task.model);
  incumbents_ = &found;
  on_poll = nullptr;
  heuristic();
  const Rehearsal rehearsal{found.objective(), operations - start};
  state = std::move(saved);
  return rehearsal;
}

double Worker::overall_bound(const Tally& all, double open_bound) const {
  return std::min(earlier_bound,
                  goal.round_up(std::min({open_bound, all.closed_bound, all.abandoned_bound})));
}

void Worker::report(const Tally& all, double open_bound, double all_operations) const {
  if (!goal.task.hooks.on_progress) return;
  const double bound = overall_bound(all, open_bound);
  goal.task.hooks.on_progress({std::min(bound, goal.task.incumbents.objective()), all.nodes,
                               all.closed_weight,
                               (earlier_operations + all_operations) / operations_per_work});
}

void Worker::poll() {
  next_poll_ = operations + 2e5;
  if (listens) catch_up();
  if (on_poll) on_poll();
  if (!stop && (operations >= operation_limit || goal.task.limits.deadline.expired())) stop = Stop::limit;
}

void Worker::collect_operations(const Simplex& lp) {
  if (&lp.workspace() != this) operations += std::exchange(lp.workspace().operations, 0);
}

bool Worker::may_go_on(const Simplex& lp) {
  collect_operations(lp);
  // An inverse needs several times its own size, for the vectors that pivots leave behind.
  if (6 * sizeof(double) * lp.kernel_size() * lp.kernel_size() > arena_limit) stop = Stop::gave_up;
  if (operations >= next_poll_) poll();
  return !stop;
}

LpStatus Worker::solve(Simplex& lp, double until) {
  const std::int64_t before = lp.pivots();
  const int batch = 20;
  LpStatus status = lp.solve(cutoff, batch);
  for (int left = 1000 + 30 * (lp.problem().rows + lp.problem().columns); status == LpStatus::pivot_limit;
       left -= batch) {
    if (!may_go_on(lp) || operations >= until) break;
    status = left < 0 ? LpStatus::failed : lp.solve(cutoff, batch);
  }
  collect_operations(lp);
  tally.events[pivots] += lp.pivots() - before;
  return status;
}

}  // namespace dejamip::native
