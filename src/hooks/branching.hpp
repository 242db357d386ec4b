#pragma once
#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "dejamip/model.hpp"
#include "model/relaxation.hpp"

namespace dejamip {

/// Something for each child of a branching: down (0) and up (1).
template <class Number>
using BothWays = std::array<Number, 2>;

/// An integer column whose value in the node's LP is fractional.
struct BranchCandidate {
  int column;  ///< The engine's number for it, which holds for the life of a rule.
  double value;
  /// The mean rise of the bound for each unit moved, the observations behind it, and the share of empty
  /// children.
  BothWays<float> pseudocost, observations, dead_ends;
  float incumbent;    ///< Its value in the best solution, or NaN.
  float edge_weight;  ///< The squared length of its row of the basis inverse, or 1 if that is not at hand.
  std::span<const Entry> entries;  ///< By the rows of BranchNode::row.
};

/// Where a row stands in the node's LP.
struct RowState {
  double dual;                ///< Positive at the lower side.
  double to_lower, to_upper;  ///< The distances from its activity to its sides.
};

/// A node's LP with its cuts, less the fixed columns and the rows that cannot bind.
struct NodeLp {
  /// An age is the share of the LPs so far for which a column has been zero, or a row slack.
  struct Column {
    int number = 0;  ///< As in BranchCandidate::column.
    bool basic = false;
    double age = 0;
    double incumbent = 0, mean_solution = 0;  ///< Zero while there is no solution.
  };

  Model model;
  Relaxation relaxation;
  std::vector<Column> columns;
  std::vector<double> row_ages;
  std::vector<int> candidates;  ///< The model's column for each of the node's candidates.
};

/// A read-only view of a node whose LP is solved. Values are in the engine's own minimisation.
class BranchNode {
 public:
  int depth = 0;
  double objective = 0, cutoff = infinity;
  double doubt = 0;  ///< What the branching that made it gave it; see Branch::doubt.

  [[nodiscard]] virtual std::span<const BranchCandidate> candidates() = 0;
  [[nodiscard]] virtual int row_count() const = 0;
  [[nodiscard]] virtual RowState row(int index) const = 0;
  /// Takes about as long as a pass over the nonzeros.
  [[nodiscard]] virtual NodeLp lp() = 0;
  /// The column of the task's model that has the value of the engine's `column`, or -1. Presolve may have
  /// shifted it, so this serves advice only.
  [[nodiscard]] virtual int origin(int column) = 0;
  /// Strong branching that leaves no trace in the search: how far the objective rises in each child of some
  /// candidates, within `pivots`. It is infinite for a child that can be pruned. Empty if an LP fails or
  /// time runs out.
  [[nodiscard]] virtual std::vector<BothWays<double>> probe(std::span<const int> candidates, int pivots) = 0;

 protected:
  ~BranchNode() = default;
};

/// One way to split a node.
struct Branch {
  int candidate = 0;
  std::optional<bool> up_first;  ///< If not set, the engine chooses.
  /// Each child waits as if its bound were higher by this much. It never counts as a bound.
  BothWays<double> doubt{};
};

struct BranchAdvice {
  /// With none, the engine's own rule takes over. Among several, its strong branching decides.
  std::span<const Branch> branches;
  double operations = 0;  ///< An estimate of the nanoseconds that the advice took, from sizes alone.
};

/// Advises one thread of one search tree. It is first asked at the root.
class BranchingRule {
 public:
  virtual ~BranchingRule() = default;

  /// The result holds until the next call.
  [[nodiscard]] virtual BranchAdvice advise(BranchNode& node) = 0;
  /// Tells which column the last node was split on. Only SCIP does.
  virtual void observe(int /*column*/) {}
  /// A rule for another thread of the same tree.
  [[nodiscard]] virtual std::unique_ptr<BranchingRule> fork() const = 0;
};

}  // namespace dejamip
