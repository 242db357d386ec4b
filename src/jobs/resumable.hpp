#pragma once
#include <memory>
#include <optional>

#include "jobs/executor.hpp"
#include "jobs/store.hpp"

namespace dejamip {

/// Puts `store` in front of `executor`. A job that the store can answer ends at once, and its time is still
/// charged to the clock, so that a budget buys the same search with or without the store.
///
/// With a `journal`, each reading of the clock and each ending is written down. A later executor with the
/// same journal gives them back in the same order, so a caller that decides by nothing else retraces its
/// steps in a moment and goes on from where it was stopped.
[[nodiscard]] std::unique_ptr<Executor> resumable(std::unique_ptr<Executor> executor, Store& store,
                                                  std::optional<Store::Key> journal = std::nullopt);

}  // namespace dejamip
