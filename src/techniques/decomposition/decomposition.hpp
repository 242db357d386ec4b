#pragma once
#include "features/layout.hpp"
#include "hooks/blocks.hpp"
#include "solve/decomposing/selector.hpp"
#include "solve/technique.hpp"

namespace dejamip {

/// Decides for the family whether to decompose, and by which rule. Declines a model in which no rule finds
/// blocks.
int apply_decomposition(const Part& part, const Model& model, Plan& plan);

inline constexpr Technique decomposition_technique{decomposition_part, apply_decomposition};

namespace decomposing {

/// What a decomposition part holds.
struct Habit {
  std::vector<std::string> rules;  ///< Of detection. With none, it says never to decompose.
  /// With a judge, it chooses among the rules and not decomposing. Without, the first rule that finds blocks
  /// is used.
  Selector selector;
  std::optional<Layout> layout;  ///< That of `start`, if there is one.
  ColumnStart start;

  [[nodiscard]] Part to_part() const;
  /// Throws InputError for a part that it cannot read.
  [[nodiscard]] static Habit from_part(const Part& part);
};

/// What each of the rules finds, if anything.
[[nodiscard]] std::vector<blocks::Candidate> follow_rules(const Model& model,
                                                          std::span<const std::string> rules,
                                                          const Deadline& deadline = {});

/// The same start with new indices, as a Match gives them. A point with a column that has none is left out.
[[nodiscard]] ColumnStart renumbered(const ColumnStart& start, const Match& match, int rows);

}  // namespace decomposing
}  // namespace dejamip
