#pragma once
#include "model/deadline.hpp"
#include "techniques/branching/samples.hpp"

namespace dejamip::branching {

/// The ADMM expert's gains for samples that have a parent, and the time that it took, as a part that a
/// training can remember. It is empty if the deadline expires first.
[[nodiscard]] Part ask_admm_expert(std::span<Sample* const> samples, const Deadline& deadline);

/// Gives the samples the scores of that answer. Returns the time that it took, or infinity if it is none.
double take_admm_scores(const Part& answer, std::span<Sample* const> samples);

/// How the ADMM expert does on samples that the simplex expert has scored.
struct AdmmTrial {
  double admm_seconds = infinity, simplex_seconds = 0;  ///< For each sample.
  double quality = 0;  ///< The mean of the true scores of its choices, with the best at 1.
};
[[nodiscard]] AdmmTrial judge_admm(const Part& answer, std::span<Sample* const> samples);

}  // namespace dejamip::branching
