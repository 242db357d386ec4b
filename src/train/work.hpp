#pragma once
#include <span>

#include "jobs/job.hpp"
#include "solve/technique.hpp"

namespace dejamip {

/// Does a job in this process, as `dejamip solve` would: loads the policy, reads the file and solves.
/// The executor fills in the run's time and cap.
[[nodiscard]] Run run_job(const Job& job, std::span<const Technique> techniques);

}  // namespace dejamip
