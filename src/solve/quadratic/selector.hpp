#pragma once
#include "nn/forest.hpp"
#include "solve/solve.hpp"

namespace dejamip {

/// The name of the part that picks the formulation. Doing without it leaves the objective as it was given.
inline constexpr std::string_view linearization_part = "linearization";

/// Picks the formulation of a quadratic objective (Bonami, Lodi and Zarpellon 2018).
struct FormulationSelector {
  nn::Forest linear;   ///< Whether a linear formulation beats the convex one.
  nn::Forest compact;  ///< Whether the compact one beats McCormick's.

  /// The one that was fitted on the project's own generators.
  [[nodiscard]] static const FormulationSelector& standard();
  /// Forests that the part lacks are empty. Throws InputError for one that it cannot read.
  [[nodiscard]] static FormulationSelector load(const Part& part);
  void store(Part& part) const;

  [[nodiscard]] quadratic::Formulation choose(const quadratic::Objective& objective,
                                              bool must_be_linear = false) const;
};

/// Whether the engine can solve the model, as it is or linearised.
[[nodiscard]] bool can_take(const Engine& engine, const Model& model);

/// Gives `plan.formulation` a value: the user's, else the policy's, else the default selector's.
void settle_formulation(const Model& model, const SolveOptions& options, Plan& plan);

}  // namespace dejamip
