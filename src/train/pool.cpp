#include "train/pool.hpp"

#include <algorithm>

namespace dejamip {

int pool_capacity(int integers) { return std::clamp(250'000 / (1 + integers), 4, 40); }

Pooled pooled_form(const Model& model, std::span<const double> x) {
  Pooled solution{(model.maximize ? -1 : 1) * model.objective(x)};
  for (int j = 0; j < model.column_count(); ++j)
    if (model.is_integer(j)) solution.integers.push_back(static_cast<float>(x[j]));
  return solution;
}

std::vector<Pooled> pooled_forms(const Model& model, std::span<const std::vector<double>> solutions,
                                 std::size_t most) {
  std::vector<Pooled> pool;
  for (const std::vector<double>& x : solutions.first(std::min(solutions.size(), most)))
    pool.push_back(pooled_form(model, x));
  return pool;
}

void merge_pools(std::vector<Pooled>& pool, std::vector<Pooled> more) {
  for (Pooled& solution : more) {
    const auto twin = std::ranges::find(pool, solution.integers, &Pooled::integers);
    if (twin == pool.end()) {
      pool.push_back(std::move(solution));
    } else {
      twin->objective = std::min(twin->objective, solution.objective);
    }
  }
  if (pool.empty()) return;
  std::ranges::stable_sort(pool, {}, &Pooled::objective);
  pool.resize(std::min<std::size_t>(pool.size(), pool_capacity(pool.front().integers.size())));
}

}  // namespace dejamip
