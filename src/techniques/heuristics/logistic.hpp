#pragma once
#include <span>

#include "techniques/heuristics/features.hpp"

namespace dejamip::heuristics {

/// One weight for each feature, and then the intercept.
using Weights = std::array<double, feature_names.size() + 1>;

/// The logarithm of the odds of success here, over their mean in the family.
[[nodiscard]] double log_odds(const Weights& weights, const Features& features);

struct Labelled {
  Features features;
  bool success;
  double count;  ///< Of the runs that it stands for.
};

/// Logistic regression in which the two classes weigh the same, with a ridge on the standardised features.
/// The ridge pulls towards `earlier`, the more so the more successes that was fitted on.
/// If either class is too small to learn from, the result is `earlier`.
[[nodiscard]] Weights fit_logistic(std::span<const Labelled> runs, const Weights& earlier = {},
                                   double earlier_successes = 0);

}  // namespace dejamip::heuristics
