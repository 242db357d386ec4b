#pragma once
#include <span>
#include <vector>

#include "jobs/job.hpp"

namespace dejamip {

/// How many solutions of one instance are kept for learners: as many as a megabyte holds, within limits.
[[nodiscard]] int pool_capacity(int integers);

[[nodiscard]] Pooled pooled_form(const Model& model, std::span<const double> x);

/// Of the first solutions, up to `most`.
[[nodiscard]] std::vector<Pooled> pooled_forms(const Model& model,
                                               std::span<const std::vector<double>> solutions,
                                               std::size_t most = unlimited);

/// Adds the solutions that `pool` lacks, and keeps the best, best first.
void merge_pools(std::vector<Pooled>& pool, std::vector<Pooled> more);

}  // namespace dejamip
