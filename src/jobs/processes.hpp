#pragma once
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "jobs/executor.hpp"

namespace dejamip {

/// Runs each job in a process of its own, started by `command`, which calls `serve_job`. A worker that
/// overruns its cap or its memory limit is killed. Once `interrupt` is stopped, a wait throws Interrupted.
[[nodiscard]] std::unique_ptr<Executor> local_processes(std::vector<std::string> command, int slots,
                                                        const Deadline& interrupt);

/// The worker's side: takes one job from standard input and writes its run to standard output.
/// The process dies with its parent.
void serve_job(const std::function<Run(const Job&)>& work);

}  // namespace dejamip
