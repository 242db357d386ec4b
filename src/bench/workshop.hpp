#pragma once
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "jobs/executor.hpp"
#include "jobs/store.hpp"
#include "train/instances.hpp"

namespace dejamip {

/// Where a benchmark's solves run and are kept.
struct Workshop {
  Store& store;
  std::function<std::unique_ptr<Executor>(int slots)> make_executor;
  Log log;
};

/// Solves of several instances in one way. If it is a peer's and its policy has a memory part, each solve
/// after the first starts from the solution of the one before.
struct Course {
  Policy policy;
  Conditions conditions;
};

using OnRun = std::function<void(std::size_t course, const Instance&, const Run&)>;

/// Gives each course's runs, in the order of `instances`. What the store holds is not run again.
[[nodiscard]] std::vector<std::vector<Run>> run_courses(const Workshop& workshop, std::vector<Course> courses,
                                                        std::span<const Instance> instances, double cap,
                                                        int slots, const OnRun& on_run);

/// A memory part that offers `solution` as a start, and nothing else.
[[nodiscard]] Part start_from(Instance instance, std::vector<double> solution);

}  // namespace dejamip
