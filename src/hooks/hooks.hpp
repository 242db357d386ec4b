#pragma once
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "dejamip/model.hpp"

namespace dejamip {

/// What branching on a column has gained: the mean rise of the bound per unit of change, and how many
/// observations each mean stands for.
struct Pseudocost {
  double down = 0, up = 0;
  double down_count = 0, up_count = 0;
};

/// A running search, in the minimisation that the engine was given.
struct Progress {
  double bound = -infinity;
  std::int64_t nodes = 0;
  /// As in the engine's Outcome; zero from an engine that does not count them as it goes.
  double explored = 0, work = 0;
};

struct BlockAdvice;
class BranchingRule;
struct CutSelection;
class HeuristicScheduler;

/// Advice to an engine, by the columns of the user's model. None of it can change the answer.
struct Hooks {
  /// Empty, or one for each column. An engine that cannot take them ignores them.
  std::vector<Pseudocost> pseudocosts;
  /// Says which of the engine's own heuristics to run, and where. May be null.
  std::shared_ptr<HeuristicScheduler> heuristics;
  /// Each search tree gets a fork of it, and so does each restart. May be null.
  std::shared_ptr<const BranchingRule> branching;
  std::shared_ptr<const CutSelection> cut_selection;  ///< May be null.
  /// Without it, branch-and-price looks for blocks itself. May be null.
  std::shared_ptr<const BlockAdvice> blocks;
  /// Called now and then, from one thread at a time.
  std::function<void(const Progress&)> on_progress;
};

}  // namespace dejamip
