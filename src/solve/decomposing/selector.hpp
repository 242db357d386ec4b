#pragma once
#include <vector>

#include "nn/forest.hpp"
#include "policy/policy.hpp"
#include "reformulate/blocks/detect.hpp"

namespace dejamip {

/// The name of the part that decides on decomposing. Doing without it turns the default selector off too.
inline constexpr std::string_view decomposition_part = "decomposition";

/// A candidate, and the probability that branch-and-price on it beats the ordinary solve.
struct JudgedCandidate : blocks::Candidate {
  double belief;
};

/// Learns when to decompose (Kruber, Lübbecke and Parmentier 2017).
struct Selector {
  /// Above a half, since a wrong yes costs more than a wrong no.
  static constexpr double threshold = 0.6;

  nn::Forest screen;  ///< On the model alone: whether any candidate wins.
  nn::Forest judge;   ///< On a candidate: whether it wins.

  /// The one that was fitted on the project's own generators.
  [[nodiscard]] static const Selector& standard();
  /// Forests that the part lacks are empty. Throws InputError for one that it cannot read.
  [[nodiscard]] static Selector load(const Part& part);
  void store(Part& part) const;

  /// False if detection would be wasted.
  [[nodiscard]] bool has_hope_for(const Model& model) const;
  /// Most promising first; ties keep their order.
  [[nodiscard]] std::vector<JudgedCandidate> rank(const Model& model,
                                                  std::vector<blocks::Candidate> candidates,
                                                  double seconds_left) const;
};

}  // namespace dejamip
