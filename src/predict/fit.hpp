#pragma once
#include <array>
#include <string_view>

#include "predict/decider.hpp"
#include "predict/predictor.hpp"

namespace dejamip::predict {

enum class Loss { least_squares, spo_plus, fenchel_young };
inline constexpr std::array<std::string_view, 3> loss_names{"least-squares", "spo+", "fenchel-young"};

/// What was seen on some days. Costs and decisions have a row for each of the decider's columns.
struct Examples {
  Matrix features;
  Matrix costs;      ///< In the model's own sense. Empty if only decisions were seen.
  Matrix decisions;  ///< As seen, or optimal for the costs.
  Vector optima;     ///< Under the costs.

  [[nodiscard]] static Examples of_costs(Matrix features, Matrix costs, Decider& decider);
  [[nodiscard]] int size() const { return features.cols(); }
  [[nodiscard]] bool has_costs() const { return costs.size() > 0; }
  [[nodiscard]] Examples slice(int first, int count) const;
};

struct FitOptions {
  Loss loss = Loss::spo_plus;  ///< SPO+ needs costs.
  int hidden = 0, epochs = 40;
  unsigned seed = 0;
};

/// The predictor has no names yet. Without costs, least squares fits the decisions, and takes a predicted
/// high value for a low cost.
[[nodiscard]] Predictor fit(const Examples& examples, Decider& decider, const FitOptions& options);

/// The gradient of SPO+ (Elmachtoub and Grigas 2022) by the predicted costs: 2 (w(c) - w(2p - c)), negated
/// for a maximisation.
[[nodiscard]] Matrix spo_plus_gradient(const Matrix& predicted, const Matrix& costs, const Matrix& decisions,
                                       Decider& decider);

/// With costs, the sum of the regrets over that of the optima's sizes. Without, the sum of the distances to
/// the decisions seen over that of their sizes. Every solve is exact.
[[nodiscard]] double error_of(const Predictor& predictor, const Examples& examples, Decider& decider);

}  // namespace dejamip::predict
