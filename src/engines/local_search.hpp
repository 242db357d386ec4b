#pragma once
#include <optional>
#include <span>
#include <vector>

#include "dejamip/model.hpp"

namespace dejamip::native {

struct LocalSearchResult {
  std::optional<std::vector<double>> x;  ///< The best feasible point found below the cutoff.
  double operations = 0;                 ///< Entries touched.
};

/// Moves one column at a time from `start`, which may be fractional or infeasible, guided by weights that
/// grow on violated rows, for about `operations` touched entries. `model` is a plain minimisation, and its
/// objective counts the offset. The same arguments give the same result.
[[nodiscard]] LocalSearchResult local_search(const Model& model, std::span<const double> start, double cutoff,
                                             double operations, unsigned seed);

}  // namespace dejamip::native
