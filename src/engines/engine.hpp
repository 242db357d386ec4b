#pragma once
#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hooks/hooks.hpp"
#include "model/deadline.hpp"
#include "model/gap.hpp"
#include "model/incumbents.hpp"

namespace dejamip {

/// Choices by knob name; a knob that is left out keeps its default. No choice can change the answer,
/// and an engine ignores names and values that its knobs do not list, so any stored policy is safe.
using Settings = std::map<std::string, std::string, std::less<>>;

/// Where a search spends its time.
enum class Phase { presolve, cuts, heuristics, branching, tree };

/// One thing that training may tune.
struct Knob {
  std::string name;
  Phase phase;                      ///< Whose time it mostly changes.
  std::vector<std::string> values;  ///< The default comes first.
};

/// Settings that are worth racing before any search.
struct Preset {
  std::string name;
  Settings settings;
};

inline constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

struct Limits {
  Deadline deadline;
  Gap gap;
  std::int64_t nodes = unlimited;
  std::int64_t memory_bytes = unlimited;
  /// Counted operations, scaled to about a second each, so that a probe repeats exactly. SCIP and HiGHS
  /// do not count them.
  double work = infinity;
};

/// One search: find a solution of `model` that is better than the incumbent, or prove that none is.
struct Task {
  const Model& model;      ///< A minimisation with no offset.
  Incumbents& incumbents;  ///< Of `model`. May hold solutions already, and may gain more from other threads.
  Limits limits;
  Settings settings;
  Hooks hooks;
  /// Solutions that are no better than this are of no interest, with or without an incumbent.
  double cutoff = infinity;
  int threads = 1;
  bool deterministic = false;
  unsigned seed = 0;
  /// Asks for the tightest tolerances that the engine has, after its usual ones let a false solution through.
  bool strict = false;
};

enum class Stop {
  finished,            ///< Nothing beats the incumbent (or the cutoff) by more than the gap.
  unbounded_or_empty,  ///< The relaxation has an improving ray: the model is unbounded or infeasible.
  limit,               ///< The deadline, the node limit or the work limit.
  memory,
  gave_up,  ///< The model is beyond this engine, by size or numerically. The bound still holds.
};

struct Outcome {
  Stop stop = Stop::gave_up;
  /// No solution is below this. Infinity for a model that is proven infeasible.
  double bound = -infinity;
  std::int64_t nodes = 0;
  /// The estimated share of the tree that is closed, from 0 to 1.
  double explored = 0;
  double work = 0;  ///< In the units of Limits::work.
  std::map<Phase, double> seconds;
  std::vector<Pseudocost> pseudocosts;         ///< Empty, or one for each column.
  std::map<std::string, std::int64_t> counts;  ///< Events by name, for logs and tests.
  /// With `gave_up`: the point that the engine took for optimal, but which is worth less once checked.
  std::vector<double> disputed;
};

struct Engine {
  std::string_view name;
  bool (*supports)(const Model&);
  /// Offers every solution that it finds to the task's incumbents.
  Outcome (*run)(const Task&);
  std::vector<Knob> knobs;
  std::vector<Preset> presets;  ///< The first is "default", with no settings.
};

const Engine& native_engine();
const Engine& scip_engine();
const Engine& highs_engine();
const Engine& decomposition_engine();

[[nodiscard]] std::span<const Engine* const> engines();
/// Throws InputError for an unknown name.
[[nodiscard]] const Engine& find_engine(std::string_view name);

/// The value that `settings` gives one of the engine's knobs, or else its default.
[[nodiscard]] const std::string& choice(const Engine& engine, const Settings& settings,
                                        std::string_view knob);

}  // namespace dejamip
