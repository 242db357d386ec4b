#pragma once
#include "engines/engine.hpp"
#include "engines/native/cuts/separator.hpp"

namespace dejamip::native {

enum class Presolve { automatic, off, light, full };
enum class Branching { reliability, pseudocost, strong, penalty };
/// Which child is searched first.
enum class Child { cheaper, up, down, nearer, incumbent };

inline constexpr double usual_heuristic_share = 0.08;

/// The knobs' values, as the engine uses them.
struct Options {
  Presolve presolve;
  bool restarts;
  bool propagation;

  int cut_rounds;
  /// Cuts are dropped again unless they close this share of the root's gap.
  double cut_payoff;
  CutOptions cuts;

  Branching branching;
  int reliability;    ///< Observations after which a pseudocost replaces strong branching.
  int strong_pivots;  ///< For each side of a candidate.
  int lookahead;      ///< Candidates without a new best after which strong branching ends.
  Child child;
  /// The share of the work that may go into jumping to better bounds. Zero is depth-first.
  double jump_share;
  /// A jump leaves the nodes that have used up more than this share of the gap.
  double plunge;

  double heuristic_share;  ///< Of the tree's work. It scales the root's heuristics too.
  bool rounding, diving, local_search, rins, rens;

  /// For debugging, with presolve off: the search throws at the node where it cuts this solution off.
  std::vector<double> known_optimum;
};

[[nodiscard]] std::vector<Knob> knobs();
[[nodiscard]] std::vector<Preset> presets();
[[nodiscard]] Options read_options(const Settings& settings, const Model& model);

}  // namespace dejamip::native
