#pragma once
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "jobs/executor.hpp"

/// What `train` and `bench` share.
namespace dejamip::cli {

/// Runs each job in a `dejamip worker` process of this very program, even if its file is replaced meanwhile.
[[nodiscard]] std::unique_ptr<Executor> start_workers(int slots);

/// On standard error.
void log_progress(std::string_view line);

/// Returns the exit code of `work`, or tells how to resume it if it is interrupted.
int run_resumably(const std::function<int()>& work);

/// Throws InputError unless each of `names` is that of a part.
void require_parts(std::string_view option, std::span<const std::string> names);

}  // namespace dejamip::cli
