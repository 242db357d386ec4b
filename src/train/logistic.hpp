#pragma once
#include <span>
#include <vector>

namespace dejamip {

struct Labelled {
  std::vector<double> features;
  bool success;
  double count = 1;  ///< Of the cases that it stands for.
};

/// Logistic regression in which the two classes weigh the same, with a ridge on the standardised features.
/// `weights` has one for each feature and then the intercept. The ridge pulls towards those that it comes in
/// with, the more so the more successes they were fitted on. If either class is too small to learn from, they
/// stay.
void fit_logistic(std::span<const Labelled> cases, std::span<double> weights, double earlier_successes = 0);

}  // namespace dejamip
