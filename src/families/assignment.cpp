#include <algorithm>

#include "families/generators.hpp"

namespace dejamip::generators {

/// Generalized assignment of type D (Laguna et al. 1995), where the jobs that use least cost most. A capacity
/// is raised if it would not hold the jobs that a greedy plan gives its agent, so there is always a solution.
Model assignment(Size size, Random& random) {
  const int agents = size[0], jobs = size[1];
  require_at_most_limit(2.0 * agents * jobs);
  Model model;
  std::vector<std::vector<Entry>> load(agents), choices(jobs);
  std::vector<double> capacity(agents), planned(agents);
  for (int k = 0; k < agents; ++k) {
    for (int j = 0; j < jobs; ++j) {
      const int use = random.integer(1, 100);
      const int column = add_binary(model, 111 - use + random.integer(-10, 10), label("assign", {j, k}));
      load[k].push_back({column, 1.0 * use});
      choices[j].push_back({column, 1});
      capacity[k] += use;
    }
    capacity[k] = std::floor(0.8 * capacity[k] / agents);
  }
  for (int j = 0; j < jobs; ++j) {
    const auto burden = [&](int k) {
      return std::pair(planned[k] + load[k][j].value > capacity[k], load[k][j].value);
    };
    int best = 0;
    for (int k = 1; k < agents; ++k)
      if (burden(k) < burden(best)) best = k;
    planned[best] += load[best][j].value;
    add_row(model, 1, std::move(choices[j]), 1, label("job", {j}));
  }
  for (int k = 0; k < agents; ++k)
    add_row(model, -infinity, std::move(load[k]), std::max(capacity[k], planned[k]), label("capacity", {k}));
  return model;
}

}  // namespace dejamip::generators
