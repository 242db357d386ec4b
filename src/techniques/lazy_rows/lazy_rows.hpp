#pragma once
#include "features/layout.hpp"
#include "solve/technique.hpp"

namespace dejamip {

/// Keeps out of the search the inequalities that seldom bound in the family (Xavier, Qiu and Ahmed 2021), or,
/// where rows have no identity, all the long ones. Declines if that leaves out nothing.
int apply_lazy_rows(const Part& part, const Model& model, Plan& plan);

inline constexpr Technique lazy_rows_technique{"lazy-rows", apply_lazy_rows};

namespace lazy_rows {

/// What a lazy-rows part holds.
struct Forecast {
  bool screened = true;  ///< As in LazyRows.
  /// A row stays out if it bound in no more than this share of the instances.
  double tolerance = 0;
  /// If there is one, then for each of its rows: in how many instances it was seen, and in how many it bound.
  std::optional<Layout> layout;
  std::vector<double> seen, bound;

  /// The rows of `model` to keep out.
  [[nodiscard]] std::vector<int> rows(const Model& model) const;

  [[nodiscard]] Part to_part() const;
  /// Throws InputError for a part that it cannot read.
  [[nodiscard]] static Forecast from_part(const Part& part);
};

}  // namespace lazy_rows
}  // namespace dejamip
