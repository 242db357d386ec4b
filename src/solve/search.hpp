#pragma once
#include <string>
#include <vector>

#include "engines/engine.hpp"

namespace dejamip {

/// What one or more engines have made of a task.
struct Search {
  const Engine* engine = nullptr;  ///< The one that ended it.
  Outcome outcome;
  std::vector<const Engine*> given_up;  ///< Engines that could not take the task, or could not finish it.
  std::vector<std::string> warnings;

  /// True if more searching would add nothing.
  [[nodiscard]] bool conclusive() const {
    return outcome.stop == Stop::finished || outcome.stop == Stop::unbounded_or_empty;
  }
};

/// Runs the task on one engine, guarded against leaks. An engine that does not support the model gives up.
[[nodiscard]] Search run_on(const Engine& engine, const Task& task);

/// The same task on another model with the same columns.
[[nodiscard]] Task with_model(const Task& task, const Model& model, Incumbents& incumbents);

using Searcher = std::function<Search(const Task&)>;

/// Each takes up an earlier search of the task, keeping its bound and counting its effort.
[[nodiscard]] Search continue_with(const Searcher& search, const Task& task, Search earlier);
[[nodiscard]] Search continue_on(const Engine& engine, const Task& task, Search earlier);

/// As run_on, after the native engine if the task's settings give that an opening.
[[nodiscard]] Search run_chosen(const Engine& engine, const Task& task);

/// While the search has given up, continues it on the next engine that supports the model, with a warning.
[[nodiscard]] Search fall_back(const Task& task, Search search);

struct Lane {
  Searcher search;
  int threads = 1;
};

/// One engine, with these settings in place of the task's.
[[nodiscard]] Lane lane_of(const Engine& engine, Settings settings = {}, int threads = 1);

/// Runs two searches at once on the task's incumbents; the first to reach a conclusion stops the other.
/// A deterministic task is left to `first`. It takes up `earlier` as continue_on() does.
[[nodiscard]] Search race(const Task& task, const Lane& first, const Lane& second, Search earlier = {});

/// Runs the task on engines of its own choice. It may give up, like any one engine.
[[nodiscard]] Search run_auto(const Task& task);

}  // namespace dejamip
