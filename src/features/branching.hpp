// What the branching models know of a node, in either engine. docs/branching.md lists the features, and the
// part changes its version when they change.
#pragma once
#include <memory>

#include "features/graph.hpp"
#include "hooks/branching.hpp"

namespace dejamip {

inline constexpr int node_column_features = own_column_features + 5, node_row_features = own_row_features + 1;

/// The state of Gasse et al. 2019: the graph of the node's LP, with the basis, the ages and the solutions.
[[nodiscard]] nn::Graph graph_of(const NodeLp& lp);

/// What the pseudocosts expect of a candidate's children.
[[nodiscard]] BothWays<float> expected_gains(const BranchCandidate& candidate);
/// Their mean over the candidates, and positive: the node's unit for differences of the objective.
[[nodiscard]] float typical_gain(std::span<const BranchCandidate> candidates);

/// Describes each candidate of a node. Sizes become logarithms less their mean over the node's candidates, so
/// they do not depend on the model's scale or size. Each thread needs a copy.
class CandidateFeatures {
 public:
  /// The first `lean` features cost the same for any column. The others take two passes over its entries.
  static constexpr int lean = 24, all = 36;
  /// The one feature that SCIP cannot give.
  static constexpr int edge_weight = 4;

  explicit CandidateFeatures(const NodeLp& root);

  /// Gives `count` features, `lean` or `all`, for each candidate. They hold until the next call.
  const nn::Matrix& describe(BranchNode& node, int count);
  /// Each candidate's column in the root's LP, or -1, as of the last call.
  [[nodiscard]] std::span<const int> root_columns() const { return root_columns_; }
  /// An estimate of the nanoseconds that the last call took.
  [[nodiscard]] double operations() const { return operations_; }

 private:
  /// What the root says of a column.
  struct Constants {
    int place = -1;
    float cost = 1, degree = 1, weight = 1;
    float value = 0, reduced_cost = 0, signed_cost = 0, binary = 0, position = 0, lock_balance = 0;
  };
  using Quad [[gnu::vector_size(4 * sizeof(float))]] = float;
  /// What a row tells each candidate in it, for each unit of the candidate's entry.
  struct Message {
    Quad sums;  ///< Over the candidates: their number, entries, and entries times their fractionality.
    Quad pushed, shared;
    float side;  ///< The sign of the change of activity that the row resists.
  };

  void add_rows(const BranchNode& node, std::span<const BranchCandidate> candidates, float unit);

  std::shared_ptr<const std::vector<Constants>> constants_;  ///< By the engine's column.
  nn::Matrix features_;
  std::vector<int> root_columns_, touched_;
  std::vector<Message> messages_;  ///< By row. Their sums are zero between calls.
  double operations_ = 0;
};

}  // namespace dejamip
