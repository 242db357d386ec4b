#include "solve/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <future>
#include <new>

#include "engines/opening.hpp"
#include "engines/rays.hpp"
#include "engines/verdict.hpp"
#include "solve/leak_guard.hpp"

namespace dejamip {
namespace {

/// The task, with progress that counts on from an earlier search. Both must outlive it.
Task after(const Task& task, const Search& earlier) {
  Task next = task;
  if (task.hooks.on_progress)
    next.hooks.on_progress = [&](const Progress& now) {
      task.hooks.on_progress({std::max(now.bound, earlier.outcome.bound), now.nodes + earlier.outcome.nodes,
                              now.explored, now.work > 0 ? now.work + earlier.outcome.work : 0});
    };
  return next;
}

Search merge(const Task& task, Search earlier, const Search& later) {
  earlier.engine = later.engine;
  earlier.outcome = judge(task, combine(earlier.outcome, later.outcome));
  earlier.given_up.insert(earlier.given_up.end(), later.given_up.begin(), later.given_up.end());
  earlier.warnings.insert(earlier.warnings.end(), later.warnings.begin(), later.warnings.end());
  return earlier;
}

}  // namespace

Task with_model(const Task& task, const Model& model, Incumbents& incumbents) {
  return {model,       incumbents,   task.limits,        task.settings, task.hooks,
          task.cutoff, task.threads, task.deterministic, task.seed,     task.strict};
}

Search run_on(const Engine& engine, const Task& task) {
  Search search{.engine = &engine};
  try {
    if (engine.supports(task.model)) search.outcome = run_guarded(engine, task);
  } catch (const std::bad_alloc&) {
    search.outcome.stop = Stop::memory;  // The engine's memory is free again, and the incumbents are intact.
  }
  const bool presolved_by_highs =
      (&engine == &native_engine() || &engine == &highs_engine()) && task.model.integer_count() > 0;
  if (search.outcome.stop == Stop::finished && task.incumbents.best() && presolved_by_highs &&
      may_have_improving_ray(task)) {
    search.outcome.stop = Stop::gave_up;
    search.outcome.bound = -infinity;
  }
  if (search.outcome.stop == Stop::gave_up) search.given_up = {&engine};
  return search;
}

Search continue_with(const Searcher& search, const Task& task, Search earlier) {
  const Search later = search(after(task, earlier));
  return merge(task, std::move(earlier), later);
}

Search continue_on(const Engine& engine, const Task& task, Search earlier) {
  return continue_with([&](const Task& rest) { return run_on(engine, rest); }, task, std::move(earlier));
}

Search run_chosen(const Engine& engine, const Task& task) {
  const double work = std::ranges::count(engine.knobs, opening, &Knob::name) == 0
                          ? 0
                          : std::stod(choice(engine, task.settings, opening));
  if (work == 0) return run_on(engine, task);
  Task first = task;
  first.settings.clear();
  first.limits.work = work;
  Search search = run_on(native_engine(), first);
  return search.conclusive() ? search : continue_on(engine, task, std::move(search));
}

Search fall_back(const Task& task, Search search) {
  for (const Engine* engine : {&highs_engine(), &scip_engine(), &native_engine()}) {
    if (search.outcome.stop != Stop::gave_up) break;
    if (std::ranges::count(search.given_up, engine) > 0 || !engine->supports(task.model)) continue;
    search.warnings.push_back(fmt::format(
        "the {} engine {} this model, so {} took over", search.engine->name,
        search.engine->supports(task.model) ? "could not finish" : "does not support", engine->name));
    Task plain = task;
    plain.settings.clear();  // They were another engine's.
    search = continue_on(*engine, plain, std::move(search));
  }
  return search;
}

Lane lane_of(const Engine& engine, Settings settings, int threads) {
  return {[&engine, settings = std::move(settings)](Task task) {
            task.settings = settings;
            return run_on(engine, task);
          },
          threads};
}

Search race(const Task& whole, const Lane& first, const Lane& second, Search earlier) {
  const Task task = after(whole, earlier);
  std::atomic<bool> over = false;
  std::mutex mutex;
  std::array<Progress, 2> progress;
  const auto enter = [&](const Lane& entrant, int lane) {
    Task own = task;
    own.threads = entrant.threads;
    own.limits.deadline = task.limits.deadline.or_when(over);
    if (task.hooks.on_progress)
      own.hooks.on_progress = [&, lane](const Progress& now) {
        const std::scoped_lock lock(mutex);
        progress[lane] = now;
        task.hooks.on_progress(
            {std::max(progress[0].bound, progress[1].bound), progress[0].nodes + progress[1].nodes});
      };
    try {
      Search search = entrant.search(own);
      if (search.conclusive()) search.outcome.counts["won the race"] = !over.exchange(true);
      return search;
    } catch (...) {
      over = true;
      throw;
    }
  };
  if (task.deterministic) return merge(task, earlier, enter(first, 0));

  auto rival = std::async(std::launch::async, enter, std::cref(second), 1);
  Search winner = enter(first, 0), other = rival.get();
  if (other.outcome.counts["won the race"] || winner.outcome.stop == Stop::gave_up) std::swap(winner, other);
  return merge(task, merge(task, std::move(earlier), other), winner);
}

}  // namespace dejamip
