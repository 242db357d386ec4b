#include "solve/primal/improving_search.hpp"

#include <cmath>
#include <future>
#include <thread>

#include "solve/primal/improver.hpp"

namespace dejamip {
namespace {

/// A step that improves the objective by this share, or more, earns some more steps.
constexpr double notable_rise = 0.003, steps_earned = 3;
/// After this many steps in a row with no gain, what is left of the head start and the earnings lapses.
constexpr int patience = 30;

/// Gives the improver its turns. It may spend its share of the time, a head start, and what its gains earn.
class Turns {
 public:
  Turns(const Task& task, Improver& improver, const Improvement& advice)
      : task_(task),
        improver_(improver),
        odds_(advice.share / (1 - advice.share)),
        work_(advice.work),
        earned_(3 * odds_ * work_) {}

  void take(const Progress& progress) {
    const double searched = !task_.deterministic ? clock_.elapsed() - improving_
                            : progress.work > 0  ? progress.work
                                                 : (1 + progress.nodes) * work_per_node(task_.model);
    if (task_.incumbents.objective() == infinity) searched_without_solution_ = searched;
    const Deadline turn;
    while (improver_.spent() < earned_ + odds_ * (searched - searched_without_solution_)) {
      const double before = task_.incumbents.objective();
      if (task_.limits.gap.closed(before, progress.bound) || !improver_.step()) break;
      const double rise = (before - task_.incumbents.objective()) / (1e-9 + std::abs(before));
      earned_ += steps_earned * work_ * std::min(1.0, rise / notable_rise);
      fruitless_ = rise > 0 ? 0 : fruitless_ + 1;
      if (fruitless_ == patience) earned_ = std::min(earned_, improver_.spent());
    }
    improving_ += turn.elapsed();
  }

 private:
  const Task& task_;
  Improver& improver_;
  double odds_, work_, earned_;
  Deadline clock_;
  double improving_ = 0, searched_without_solution_ = 0;
  int fruitless_ = 0;
};

Search take_turns(Task task, WorkingModel& working, const Improvement& advice,
                  const std::vector<double>& expected, const Searcher& search) {
  Improver improver(task, working, advice, expected);
  Turns turns(task, improver, advice);
  turns.take({});
  task.hooks.on_progress = [&, report = task.hooks.on_progress](const Progress& progress) {
    if (report) report(progress);
    turns.take(progress);
  };
  Search result = search(task);
  if (advice.on_end) advice.on_end(improver.records());
  return result;
}

Search run_beside(Task task, int lanes, WorkingModel& working, const Improvement& advice,
                  const std::vector<double>& expected, const Searcher& search) {
  std::atomic<bool> over = false;
  const auto improve = [&](Task own, int lane) {
    own.limits.deadline = own.limits.deadline.or_when(over);
    own.seed += lane;
    Improver improver(own, working, advice, expected);
    while (!own.limits.deadline.expired())
      if (!improver.step()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    if (lane == 0 && advice.on_end) advice.on_end(improver.records());
  };
  std::vector<std::future<void>> others;
  Search result;
  try {
    while (others.size() < lanes)
      others.push_back(std::async(std::launch::async, improve, task, others.size()));
    task.threads -= lanes;
    result = search(task);
  } catch (...) {
    over = true;
    throw;
  }
  over = true;
  for (std::future<void>& other : others) other.get();
  return result;
}

}  // namespace

Search search_and_improve(const Task& task, WorkingModel& working, const Improvement& advice,
                          const std::vector<double>& expected, const Searcher& search) {
  if (!(advice.share > 0 && advice.share < 1 && advice.work > 0)) return search(task);
  const int lanes = task.deterministic ? 0 : static_cast<int>(advice.share * task.threads);
  return lanes == 0 ? take_turns(task, working, advice, expected, search)
                    : run_beside(task, lanes, working, advice, expected, search);
}

}  // namespace dejamip
