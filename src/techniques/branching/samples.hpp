#pragma once
#include <memory>
#include <optional>

#include "hooks/branching.hpp"
#include "nn/parent_lp.hpp"
#include "policy/policy.hpp"

namespace dejamip::branching {

/// One node. Each list is empty, or has an entry for each candidate.
struct Sample {
  static constexpr float unknown = -1;

  nn::Matrix features;
  std::vector<int> root_columns;
  /// The expert's, with the best at 1; unknown for the candidates that it did not try.
  std::vector<float> scores;
  std::vector<float> balances;  ///< The down child's share of the two gains, where there is a score.
  /// If the node holds the optimum: 1 where that lies up, 0 where down, or unknown.
  std::vector<float> ups;
  std::shared_ptr<nn::Graph> graph;  ///< Of the node's LP. May be null.
  std::vector<int> graph_columns;

  /// What the ADMM expert needs: the LP, which of the candidates its own are, and the most that a child can
  /// gain.
  std::optional<nn::ParentLp> parent;
  std::vector<int> tried;
  float room = 0;
  float expert_seconds = 0;  ///< Of the simplex expert.

  /// Sets the scores from the gains of the `tried` candidates, which may be infinite.
  void set_scores(std::vector<BothWays<double>> gains);
  /// How many numbers its graph and its LP have.
  [[nodiscard]] std::size_t bulk() const;
};

/// The samples of one search tree.
struct Tree {
  std::shared_ptr<nn::Graph> root;  ///< May be null.
  std::vector<Sample> samples;
};

/// As the note of a run, which only the same program reads.
[[nodiscard]] Part to_part(std::span<const Tree> trees);
[[nodiscard]] std::vector<Tree> trees_of(const Part& note);

/// With the given candidates alone.
[[nodiscard]] nn::ParentLp parent_of(const NodeLp& lp, std::span<const int> candidates);

}  // namespace dejamip::branching
