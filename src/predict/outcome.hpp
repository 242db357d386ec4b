#pragma once
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "dejamip/model.hpp"
#include "model/deadline.hpp"
#include "policy/policy.hpp"

// Predicts the outcome of a solve without making it (Larsen et al. 2018).
namespace dejamip::predict {

/// What training has seen of one instance.
struct Observation {
  std::filesystem::path file;
  std::vector<double> optimum;    ///< Empty if none was proven.
  std::optional<double> seconds;  ///< Of a solve by a policy that had not learned from it.
};

/// The fewest examples that a 90% interval can rest on.
inline constexpr int fewest_observations = 9;

/// The part `estimate`, or nothing if too little was seen. It reads the files from the last one back, and
/// stops at `deadline` once it has a few dozen.
[[nodiscard]] std::optional<Part> fit_estimate(std::span<const Observation> observations,
                                               const Deadline& deadline);

/// How many instances the part rests on.
[[nodiscard]] double examples_behind(const Part& part);

/// For nine in ten of the family's instances, the truth lies between `low` and `high`.
struct Interval {
  double value, low, high;
};

struct Estimate {
  std::optional<Interval> objective, seconds;
  std::vector<std::string> warnings;
};

/// Throws InputError if the policy has no such part, or if the model is not of its family.
[[nodiscard]] Estimate estimate(const Model& model, const Policy& policy);

}  // namespace dejamip::predict
