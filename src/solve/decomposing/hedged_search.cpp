#include "solve/decomposing/hedged_search.hpp"

#include <algorithm>
#include <thread>

#include "engines/verdict.hpp"
#include "hooks/blocks.hpp"
#include "solve/decomposing/choice.hpp"
#include "solve/leak_guard.hpp"

namespace dejamip {
namespace {

/// In units of work, which are about seconds. Most wins come sooner.
constexpr double head_start = 0.25;
constexpr double growth = 4, least_share = 0.1;
/// A challenger this far ahead, as a share of the gap, takes over for good.
constexpr double decisive_lead = 0.1;
constexpr double first_trial = 0.5, trial_share = 0.05, least_trial_score = 0.7;

Task unset(Task task) {
  task.settings.clear();  // They are the ordinary engine's.
  return task;
}

/// Each time its work has grown fourfold, branch-and-price pauses for a fresh ordinary search of a share of
/// that work.
Search with_challenges(const Task& task, double share, const Searcher& ordinary) {
  std::atomic<bool> beaten = false;
  Search challenge;
  double due = head_start;
  Task watched = unset(task);
  watched.limits.deadline = task.limits.deadline.or_when(beaten);
  watched.hooks.on_progress = [&](const Progress& now) {
    if (task.hooks.on_progress) task.hooks.on_progress(now);
    if (now.work < due || beaten) return;
    due = growth * now.work;
    Task brief = task;
    brief.hooks.on_progress = {};
    if (task.deterministic) {
      brief.limits.work = share * now.work;
      challenge = run_on(native_engine(), unset(brief));
    } else {
      brief.limits.deadline = task.limits.deadline.within(share * now.work);
      challenge = ordinary(brief);
    }
    const double lead = challenge.outcome.bound - now.bound, gap = to_beat(task) - now.bound;
    beaten = challenge.conclusive() ||
             (lead > 0 && (gap == infinity ? now.work > 2 * head_start : lead > decisive_lead * gap));
  };
  Search search = run_on(decomposition_engine(), watched);
  if (!beaten) return search;
  challenge.outcome = judge(task, combine(search.outcome, challenge.outcome));
  return challenge;
}

Search side_by_side(const Task& task, const Searcher& ordinary) {
  const Searcher late = [&](const Task& own) {
    for (const Deadline wait = own.limits.deadline.within(head_start); !wait.expired();)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return own.limits.deadline.expired() ? Search{&decomposition_engine(), {.stop = Stop::limit}}
                                         : ordinary(own);
  };
  return race(task,
              Lane{[](const Task& own) { return run_on(decomposition_engine(), unset(own)); },
                   task.threads - task.threads / 2},
              Lane{late, task.threads / 2});
}

}  // namespace

Search search_with_trials(const Task& task, const Searcher& ordinary) {
  std::atomic<bool> settled = false;
  Search trial;
  Task brief = unset(task), watched = task;
  brief.hooks = {};
  const Deadline clock;
  double due = first_trial;
  watched.limits.deadline = task.limits.deadline.or_when(settled);
  watched.hooks.on_progress = [&](const Progress& now) {
    if (task.hooks.on_progress) task.hooks.on_progress(now);
    const double spent = task.deterministic ? now.work : clock.elapsed();
    if (spent < due) return;
    brief.limits.work = trial_share * spent;
    if (!task.deterministic) brief.limits.deadline = task.limits.deadline.within(1.5 * brief.limits.work);
    if (!brief.hooks.blocks)
      if (std::vector<blocks::Candidate> found = quick_candidates(task.model, brief.limits.deadline);
          !found.empty() && found.front().score >= least_trial_score)
        brief.hooks.blocks = std::make_shared<BlockAdvice>(std::move(found.front().decomposition));
    if (brief.hooks.blocks) trial = run_on(decomposition_engine(), brief);
    settled = trial.conclusive();
    due = brief.hooks.blocks && trial.outcome.stop == Stop::limit ? growth * spent : infinity;
  };
  Search search = ordinary(watched);
  if (!settled || search.conclusive()) return search;
  trial.outcome = judge(task, combine(search.outcome, trial.outcome));
  return trial;
}

Search search_decomposed(const Task& task, double belief, const Searcher& ordinary) {
  Search search = belief >= 1 ? run_on(decomposition_engine(), unset(task))
                  : task.threads > 1 && !task.deterministic
                      ? side_by_side(task, ordinary)
                      : with_challenges(task, std::max(least_share, 2 * (1 - belief)), ordinary);
  if (search.conclusive() || task.limits.deadline.expired()) return search;
  return continue_with(ordinary, task, std::move(search));
}

}  // namespace dejamip
