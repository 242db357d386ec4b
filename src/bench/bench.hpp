#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "bench/workshop.hpp"
#include "report/benchmark.hpp"

namespace dejamip {

struct BenchOptions {
  std::vector<std::filesystem::path> inputs;  ///< Folders and files.
  Policy policy;
  std::vector<std::string> against{"scip", "highs", "tuned"};  ///< May also hold "untrained".
  double time_limit = 30;
  Conditions conditions;
  int jobs = 1;  ///< Timed runs at once.

  std::vector<std::filesystem::path> tune_on;
  double tuning_budget = 600;
  int tuning_jobs = 1;
};

/// Times our solver and the baselines on every readable instance.
[[nodiscard]] Benchmark bench(const Workshop& workshop, const BenchOptions& options);

}  // namespace dejamip
