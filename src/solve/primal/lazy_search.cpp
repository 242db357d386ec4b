#include "solve/primal/lazy_search.hpp"

#include <ranges>

#include "model/check.hpp"
#include "solve/repair.hpp"

namespace dejamip {
namespace {

/// After this many, the prediction was too poor to go on with.
constexpr int most_rounds = 12;
constexpr double least_grace = 0.2;

/// One search of `model`, whose incumbents follow those of `whole` and are offered to them.
Search run_round(const Task& whole, const Model& model, WorkingModel& working, const Searcher& search,
                 int pool) {
  const Deadline clock;
  // A false incumbent prunes what the whole needs. It gets as long as it took to find, to be beaten by a true
  // one.
  std::atomic<double> grace_end = infinity;
  std::atomic<bool> misled = false;
  const auto pass_on = [&](const Incumbents::Solution& solution) {
    if (solution.objective < whole.incumbents.objective() && !whole.incumbents.offer(solution.x))
      working.admit_violated(solution.x);
    const bool matched = whole.incumbents.objective() <= solution.objective;
    grace_end = matched ? infinity : std::min(grace_end.load(), 2 * clock.elapsed() + least_grace);
  };
  // Which of several threads' solutions is the best for a moment depends on their timing.
  Incumbents found(model, pool, repair_by_completing(model, whole.limits.deadline),
                   whole.deterministic ? Incumbents::Listener{} : pass_on);
  const auto catch_up = [&] {
    if (whole.incumbents.objective() < found.objective()) found.offer(whole.incumbents.best()->x);
  };
  catch_up();

  double passed_on = infinity;
  const auto pass_on_without_listener = [&] {
    if (!whole.deterministic || found.objective() >= passed_on) return;
    passed_on = found.objective();
    pass_on(*found.best());
  };
  Task task = with_model(whole, model, found);
  task.limits.deadline = whole.limits.deadline.or_when(misled);
  task.hooks.on_progress = [&](const Progress& progress) {
    pass_on_without_listener();
    if (whole.hooks.on_progress) whole.hooks.on_progress(progress);
    catch_up();
    if (!whole.deterministic && clock.elapsed() > grace_end) misled = true;
  };
  Search result = search(task);
  pass_on_without_listener();
  for (const Incumbents::Solution& other : found.all() | std::views::drop(1))
    if (whole.incumbents.has_room_for(other.objective) && worst_violation(whole.model, other.x).acceptable())
      whole.incumbents.offer(other.x);
  if (result.outcome.stop == Stop::unbounded_or_empty) {
    working.admit_all();
    result.outcome.stop = Stop::limit;
  }
  return result;
}

}  // namespace

Search search_lazily(const Task& task, WorkingModel& working, const Searcher& search, int pool) {
  Search so_far;
  std::shared_ptr<const Model> model = working.current();
  if (model.get() == &task.model) return search(task);
  for (int round = 1; model.get() != &task.model; ++round) {
    so_far = continue_with([&](const Task& whole) { return run_round(whole, *model, working, search, pool); },
                           task, std::move(so_far));
    ++so_far.outcome.counts["lazy rounds"];
    if (so_far.conclusive() || so_far.outcome.stop == Stop::memory || task.limits.deadline.expired())
      return so_far;
    if (round == most_rounds || working.current() == model) working.admit_all();
    model = working.current();
  }
  return continue_with(search, task, std::move(so_far));
}

}  // namespace dejamip
