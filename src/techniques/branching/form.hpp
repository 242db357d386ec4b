#pragma once
#include <array>
#include <string_view>

#include "nn/network.hpp"
#include "policy/policy.hpp"

namespace dejamip::branching {

inline constexpr std::string_view part_name = "branching";

/// The outputs of every model, as logits: of being the expert's choice, and of the optimum lying up.
inline constexpr int choice_output = 0, up_output = 1, outputs = 2;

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
  bool picks_child = false;
  /// The less likely child waits as if its bound were higher by this many typical gains for each unit of its
  /// logit. At zero the engine orders the nodes.
  double doubt = 0;
  /// Empty, or for each of the lean features, what a unit of it adds to a scorer's choice.
  std::vector<double> tilt;

  [[nodiscard]] Part to_part() const;
  /// Throws InputError for a part whose version or layout it cannot read.
  [[nodiscard]] static Form from_part(const Part& part);
  [[nodiscard]] std::string describe() const;
};

}  // namespace dejamip::branching
