#pragma once
#include <Eigen/Core>

#include "cutting/layers/policy.hpp"
#include "cutting/layers/split.hpp"

namespace dejamip::cuts {

/// The recurrent network of a LayerPolicy, through one pass.
class Cell {
 public:
  static constexpr int width = 16, inputs = 12;
  [[nodiscard]] static std::size_t parameter_count(int rows, int columns);

  explicit Cell(const LayerPolicy& policy) : policy_(policy) {}

  /// Starts a round, in which an inequality is known by its index in `inequalities`.
  void read(const Rounds& relaxation, const Inequalities& inequalities);
  [[nodiscard]] double score(int column) const;
  /// For the multipliers of a split on this column.
  [[nodiscard]] std::vector<double> log_weights(int column) const;

  /// Each adds a derivative by one of those outputs of a round to `slope`, or keeps it for finish().
  void pull_score(int round, int column, double pull, std::vector<double>& slope);
  void pull_log_weights(int round, int column, std::span<const double> pulls, std::vector<double>& slope);
  /// Carries the pulls back through the rounds, and clears them.
  void finish(std::vector<double>& slope);

 private:
  /// Matrices have a column for each node: the sides of the model's rows, the bounds, and the sides of the
  /// cuts.
  struct Step {
    std::vector<int> node_of;    ///< By inequality.
    std::vector<int> of_column;  ///< The node of one of its bounds.
    Eigen::MatrixXd features, states, pulls;
  };

  const LayerPolicy& policy_;
  std::vector<Step> steps_;
};

}  // namespace dejamip::cuts
