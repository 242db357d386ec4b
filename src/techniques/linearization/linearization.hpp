#pragma once
#include "jobs/job.hpp"
#include "solve/quadratic/selector.hpp"

namespace dejamip {

/// Sets the family's formulation, or lets its own selector pick one. Declines a model with no quadratic
/// objective to reformulate.
int apply_linearization(const Part& part, const Model& model, Plan& plan);

inline constexpr Technique linearization_technique{linearization_part, apply_linearization};

namespace linearization {

[[nodiscard]] Part part_for(quadratic::Formulation formulation);
[[nodiscard]] Part part_for(const FormulationSelector& selector);

/// One instance, solved in each formulation under the same cap.
struct Contest {
  static constexpr std::array entrants{quadratic::Formulation::mccormick, quadratic::Formulation::compact,
                                       quadratic::Formulation::convex};

  std::vector<float> features;
  std::array<Run, entrants.size()> runs;

  /// The logarithms of how much better the compact form did than McCormick's, and the better of the two than
  /// the convex form.
  [[nodiscard]] double compact_gain() const;
  [[nodiscard]] double linear_gain() const;
};

/// Each label weighs as much as is at stake.
[[nodiscard]] FormulationSelector fit_selector(std::span<const Contest* const> contests,
                                               const Deadline& interrupt);

}  // namespace linearization

}  // namespace dejamip
