#pragma once
#include <array>
#include <numeric>
#include <string_view>

#include "hooks/heuristics.hpp"

namespace dejamip::heuristics {

/// A change to these names, or to what they mean, needs a new version of the part.
inline constexpr std::array<std::string_view, 12> feature_names{
    "depth",       "starts a plunge", "has an incumbent", "gap",        "root gap left", "rise over root",
    "rise in gap", "lag in gap",      "unfixed",          "fractional", "fractionality", "stall"};

using Features = std::array<double, feature_names.size()>;

/// One weight for each feature, and then the intercept.
using Weights = std::array<double, feature_names.size() + 1>;

/// The logarithm of the odds of success here, over their mean in the family.
[[nodiscard]] inline double log_odds(const Weights& weights, const Features& features) {
  return std::inner_product(features.begin(), features.end(), weights.begin(), weights.back());
}

/// Each lies between 0 and 1, whatever the node, and none depends on the scale of the objective or of the
/// work. So what short solves have taught stays in range during long ones.
[[nodiscard]] Features features_of(const HeuristicNode& node);

}  // namespace dejamip::heuristics
