#pragma once
#include <array>
#include <string_view>

#include "nn/network.hpp"
#include "policy/policy.hpp"

namespace dejamip::branching {

inline constexpr std::string_view part_name = "branching";

/// The outputs of every model, as logits: of being the expert's choice, of the optimum lying up, and of the
/// down child's share of the two gains.
inline constexpr int choice_output = 0, optimum_output = 1, balance_output = 2, outputs = 3;

/// A lean scorer does without the features of the rows.
enum class Kind { lean, scorer, hybrid, gcnn };
inline constexpr std::array<std::string_view, 4> kind_names{"lean", "scorer", "hybrid", "gcnn"};

[[nodiscard]] nn::Shape shape_of(Kind kind);
/// Throws InputError unless the shape takes this release's features and gives its outputs.
[[nodiscard]] Kind kind_of(const nn::Shape& shape);

/// How a model's scores are used.
struct Form {
  static constexpr int any_depth = 1'000'000, longest_shortlist = 100;

  int depth = any_depth;  ///< Below it, the engine's own rule takes over.
  /// Down to `shortlist_depth`, the engine's strong branching decides among the best so many.
  int shortlist = 1, shortlist_depth = any_depth;
  /// The weights of the last two outputs in the logit of going up first. With both zero the engine chooses.
  double towards_optimum = 0, towards_cheaper = 0;
  /// The second child waits as if its bound were higher by this many typical gains for each unit of that
  /// logit. At zero the engine orders the nodes.
  double doubt = 0;
  /// Empty, or for each of the lean features, what a unit of it adds to a scorer's choice.
  std::vector<double> tilt;

  [[nodiscard]] bool picks_child() const { return towards_optimum != 0 || towards_cheaper != 0; }
  [[nodiscard]] Part to_part() const;
  /// Throws InputError for a part whose version or layout it cannot read.
  [[nodiscard]] static Form from_part(const Part& part);
  [[nodiscard]] std::string describe() const;
};

}  // namespace dejamip::branching
