#pragma once
#include <span>
#include <vector>

#include "jobs/job.hpp"

namespace dejamip {

/// How many solutions of one instance are kept for learners: as many as a megabyte holds, within limits.
[[nodiscard]] int pool_capacity(int integers);

[[nodiscard]] Pooled pooled_form(const Model& model, std::span<const double> x);

/// Adds the solutions that `pool` lacks, and keeps the best, best first.
void merge_pools(std::vector<Pooled>& pool, std::vector<Pooled> more);

}  // namespace dejamip
