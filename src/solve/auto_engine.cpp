// The choice of engine without a policy. The native engine goes first on all but large models, and keeps the
// task for as long as it makes headway. Checks fall at counted work, not at clock times, so that the choice
// repeats.
#include <algorithm>
#include <optional>

#include "solve/search.hpp"

namespace dejamip {
namespace {

/// Beyond these, even a probe of the native engine is wasted.
constexpr int most_rows = 40'000;
constexpr std::size_t most_nonzeros = 1'000'000;
constexpr int most_lp_rows = 1'000;

constexpr double first_check = 0.5;
/// A native search that does fewer nodes for each unit of work has no edge over a sparse factorisation.
constexpr double brisk_nodes = 2'000;

/// Judges a search each time its work has doubled.
class Headway {
 public:
  explicit Headway(const Incumbents& incumbents) : incumbents_(incumbents) {}

  [[nodiscard]] bool stalled(const Progress& now) {
    if (!start_) start_ = now.work;  // Presolve is paid for by then, however long it took.
    const double work = now.work - *start_;
    if (work < next_check_) return false;
    const double gap = incumbents_.objective() - now.bound;
    const double closed = (now.explored - explored_) / (1 - explored_);
    // The longer it has run, the more it must show for the last doubling.
    // With no solution to prune by, the closed share of the tree says little.
    const double due =
        incumbents_.objective() == infinity && work >= 4 * first_check ? 0.5 : std::min(0.1, 0.01 * work);
    const bool promising = closed > due || (gap < 0.75 * gap_ && gap_ < infinity);
    const bool young =
        work < 2 * first_check ? now.bound > -infinity : work < 4 * first_check && now.nodes > 50;
    next_check_ = 2 * work;
    explored_ = now.explored;
    gap_ = gap;
    return !young && !(promising && now.nodes > 0);
  }

 private:
  const Incumbents& incumbents_;
  std::optional<double> start_;
  double next_check_ = first_check, explored_ = 0, gap_ = infinity;
};

bool worth_a_probe(const Model& model) {
  return model.row_count() <= (model.integer_count() == 0 ? most_lp_rows : most_rows) &&
         model.rows.nonzeros() <= most_nonzeros;
}

Search probe(const Task& task) {
  std::atomic<bool> stalled = false;
  Headway headway(task.incumbents);
  Task watched = task;
  watched.limits.deadline = task.limits.deadline.or_when(stalled);
  watched.hooks.on_progress = [&](const Progress& now) {
    if (task.hooks.on_progress) task.hooks.on_progress(now);
    if (headway.stalled(now)) stalled = true;
  };
  return run_on(native_engine(), watched);
}

}  // namespace

Search run_auto(const Task& task) {
  const Model& model = task.model;
  if (!model.is_plain()) return run_on(scip_engine(), task);
  Search search;
  if (worth_a_probe(model)) {
    search = probe(task);
    if (search.conclusive() || task.limits.deadline.expired()) return search;
  }

  // HiGHS has the stronger LP and heuristics for flows and schedules; SCIP the stronger reasoning on
  // integers.
  const bool mostly_continuous = 2 * model.integer_count() <= model.column_count();
  const Engine& peer = mostly_continuous ? highs_engine() : scip_engine();
  if (task.threads == 1 || task.deterministic || model.integer_count() == 0)
    return continue_on(peer, task, std::move(search));
  const bool brisk = search.given_up.empty() && search.outcome.nodes > brisk_nodes * search.outcome.work;
  const Lane rival = brisk ? lane_of(native_engine(), {}, task.threads - 1)
                           : lane_of(mostly_continuous ? scip_engine() : highs_engine());
  return race(task, lane_of(peer), rival, std::move(search));
}

}  // namespace dejamip
