#pragma once
#include <map>
#include <string>

#include "policy/policy.hpp"
#include "techniques/heuristics/features.hpp"

namespace dejamip::heuristics {

inline constexpr std::string_view part_name = "heuristics";
inline constexpr int version = 1;

/// What a heuristic has done in one place, summed over the training solves.
struct Totals {
  double successes = 0;
  double gain = 0;  ///< Where going from no solution to the best known one counts as 1.
  double cost = 0;  ///< Where the time of a whole solve counts as 1.
};

/// How one heuristic is run, and the evidence for that.
struct Rule {
  int root = 1, tree = 1;  ///< As in HeuristicAdvice.
  Weights weights{};       ///< All zero if it runs at any node.
  Totals at_root, in_tree;

  [[nodiscard]] bool chooses_nodes() const { return tree > 0 && weights != Weights{}; }
  [[nodiscard]] bool is_usual() const { return root == 1 && tree == 1 && !chooses_nodes(); }
};

/// The choices that training races.
struct Form {
  int keenness = 0;  ///< From -1 to 1. A keener schedule asks less of a heuristic, and of a node.
  bool by_node = false;

  /// Whether a heuristic with these weights runs at a node with these features.
  [[nodiscard]] bool accepts(const Weights& weights, const Features& features) const {
    return weights == Weights{} || log_odds(weights, features) >= -0.5 - keenness;
  }
};

/// What a heuristics part holds.
struct Schedule {
  Form form;
  std::map<std::string, Rule, std::less<>> rules;  ///< By ENGINE/NAME.
  bool extra_runs = false;                         ///< Set in the part that training records with.

  [[nodiscard]] Part to_part() const;
  /// Throws InputError for a part whose version or layout it cannot read.
  [[nodiscard]] static Schedule from_part(const Part& part);
};

}  // namespace dejamip::heuristics
