#pragma once
#include "solve/solve.hpp"

namespace dejamip::explain {

/// The plain model's columns, and after them one for each finite side of a row, by which that may be missed.
/// It minimises their sum. Rows keep their places, and a crossed one gets a second for its upper side.
[[nodiscard]] Model elastic_form(const Model& model);

/// How far a row's activity lies above its upper side, or if negative, below its lower one.
struct Miss {
  int row;
  double amount;
};

struct NearestPlan {
  std::vector<double> x;     ///< Keeps every bound and is whole where it must be.
  std::vector<Miss> misses;  ///< The largest first.
  double violation = 0;      ///< The sum of their sizes.
  bool least = false;        ///< Proven, within the gap.
  bool best = false;         ///< The same for its objective, among plans that miss no more.
};

/// Of the plans that miss the rows of a plain model by the least in all, the one with the best objective.
/// Nothing if the columns' own bounds admit no value, or time runs out first.
[[nodiscard]] std::optional<NearestPlan> least_violation(const Model& model, const SolveOptions& options);

}  // namespace dejamip::explain
