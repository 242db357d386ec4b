#pragma once
#include <random>

#include "cutting/budget.hpp"
#include "cutting/rounds.hpp"

namespace dejamip::cuts {

/// Cutting-plane layers (Dragotto, Clarke, Fernández Fisac and Stellato 2023), for a family of small models
/// of one shape.
///
/// Each inequality has a state, which a recurrent cell updates in each round from the LP's solution and from
/// the inequality's own learned vector. The states choose the columns to split on, and weigh the norm of each
/// split's cut-generating problem.
struct LayerPolicy {
  /// Each split costs a few dense factorisations of this order.
  static constexpr int most_columns = 400, most_rows = 2'000, most_cuts = 100;

  int rounds = 2, cuts = 5;  ///< The latter in each round.
  int rows = 0, columns = 0;
  std::vector<double> parameters;

  /// It splits on the most fractional columns, under about the Euclidean norm.
  [[nodiscard]] static LayerPolicy untrained(const Model& model, int rounds, int cuts, unsigned seed);
  [[nodiscard]] std::size_t parameter_count() const;
  [[nodiscard]] bool fits(const Model& model) const {
    return model.row_count() == rows && model.column_count() == columns;
  }

  /// Adds its rounds to a relaxation that has no cuts yet.
  void cut(Rounds& relaxation) const;
};

/// One pass through the rounds, and the derivatives of its bound.
struct LayerTrial {
  double first_bound = 0, bound = 0;
  /// By the parameters, through the cut-generating problems, the cuts and the LPs. The states' inputs count
  /// as constants.
  std::vector<double> slope;
  /// Of the log-probability of the splits that were drawn.
  std::vector<double> choice_slope;
};

/// With `random`, the splits are drawn by their scores; else the best are taken. Nothing if an LP has no
/// optimum.
[[nodiscard]] std::optional<LayerTrial> try_layers(const LayerPolicy& policy, const Model& model,
                                                   std::mt19937* random);

/// Raises the mean bound on the models by Adam: the norms along the slope, and the splits, which are whole
/// numbers, towards the draws that beat the others on the same model. Returns the best policy that it saw.
/// The budget's operations are estimated.
[[nodiscard]] LayerPolicy train_layers(LayerPolicy policy, std::span<const Model> models,
                                       const Budget& budget, unsigned seed);

}  // namespace dejamip::cuts
