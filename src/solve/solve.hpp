#pragma once
#include <functional>
#include <span>

#include "dejamip/result.hpp"
#include "model/decomposition.hpp"
#include "solve/technique.hpp"

namespace dejamip {

struct SolveOptions {
  Deadline deadline;  ///< Reported times count from its start.
  double gap = 1e-4;
  int threads = 1;
  unsigned seed = 0;
  std::int64_t memory_bytes = unlimited;
  bool deterministic = false;
  /// "auto" leaves the choice to the policy, and else to the model. Any other name overrules the policy.
  std::string engine = "auto";
  Settings settings;                 ///< Of the engine named above; they overrule the policy's.
  std::vector<std::string> without;  ///< Parts of the policy to leave unused, or their PART.network.
  std::optional<Decomposition> decomposition;         ///< Asks for branch-and-price on these blocks.
  std::optional<quadratic::Formulation> formulation;  ///< Overrules the policy's and the automatic choice.
  std::vector<std::vector<double>> starts;
  std::vector<std::vector<Entry>>
      partial_starts;  ///< Values for some columns; a short search fills in the rest.
  int pool = 1;        ///< How many solutions to return.
  bool relax = false;
  /// For experiments: the search ends once it has proven this bound on the minimisation, with the constant.
  double cutoff = infinity;
  bool recording = false;  ///< As in Plan.
  std::function<void(std::string_view line)> log;
};

/// The user's result, and what the search saw on the way, which training learns from.
struct Solved {
  Result result;
  Outcome search;  ///< Of the engine that ran last, in its minimisation.
  /// These two come from a recording solve alone.
  Relaxation relaxation;
  std::vector<int> binding_rows;
  std::vector<Part> notes;  ///< What the plan's recorders have made.
};

/// Solves `model`, with each part of `policy` applied by the technique of its name.
[[nodiscard]] Solved solve(const Model& model, const SolveOptions& options = {}, const Policy& policy = {},
                           std::span<const Technique> techniques = {});

}  // namespace dejamip
