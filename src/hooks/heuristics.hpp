#pragma once
#include <functional>
#include <string_view>

#include "dejamip/model.hpp"

namespace dejamip {

/// A node whose LP is solved, in the minimisation that the engine was given.
struct HeuristicNode {
  int depth = 0;
  bool starts_plunge = false;        ///< The search came here by a jump, and not from the node's parent.
  double objective = 0;              ///< Of its LP.
  double root_bound = 0, bound = 0;  ///< Of the whole search: after the root, and now.
  double incumbent = infinity;
  int integers = 0, unfixed = 0, fractional = 0;  ///< Integer columns: of the root, open here, and not whole.
  double fractionality = 0;                       ///< The sum of their distances to the nearest whole number.
  /// Counted in any unit that repeats from run to run: so far, and when the incumbent was found.
  double work = 0, work_at_incumbent = 0;
};

struct HeuristicAdvice {
  static constexpr int highest_rate = 16;

  /// Multiples of the effort that the engine's settings give the heuristic. At zero it does not run.
  /// At the root, a heuristic that has no use for more effort runs as usual.
  int root = 1, tree = 1;
  /// If set, it runs in the tree only at the nodes that this accepts. Thread-safe, and without state.
  std::function<bool(const HeuristicNode&)> suits;
};

/// One run of a heuristic.
struct HeuristicTrial {
  std::string_view engine, heuristic;
  bool at_root = false;
  HeuristicNode node;       ///< Before the run. At the root, only its incumbent counts.
  double found = infinity;  ///< The value that it reached; anything from the incumbent's up is a failure.
  double seconds = 0;       ///< Measured, or estimated from counted work.
};

/// One run of an engine.
struct SearchSummary {
  double seconds = 0;  ///< Reckoned as those of its trials are.
  double root_bound = -infinity, best = infinity;
};

/// Says which of an engine's own heuristics to run, and where. Several engines and threads may ask at once.
class HeuristicScheduler {
 public:
  enum class Interest {
    none,
    usual_runs,  ///< Wants to hear of the runs that happen anyway.
    extra_runs,  ///< Wants far more runs than would pay, to learn from.
  };
  virtual ~HeuristicScheduler() = default;

  /// Asked before a search. A heuristic that it does not know gets the default.
  [[nodiscard]] virtual HeuristicAdvice advise(std::string_view engine, std::string_view heuristic) const = 0;

  [[nodiscard]] virtual Interest interest() const { return Interest::none; }
  /// These are called only if it has an interest.
  virtual void note(const HeuristicTrial&) {}
  virtual void note(const SearchSummary&) {}
};

}  // namespace dejamip
