#pragma once
#include <string>
#include <vector>

#include "dejamip/model.hpp"

namespace dejamip {

/// The form that engines take: a minimisation without a constant or names, over the same columns and rows.
/// Rows are scaled up where an engine would drop their smallest entries, so its feasible points are feasible
/// in `model`.
[[nodiscard]] Model minimisation_of(const Model& model, std::vector<std::string>& warnings);

/// Drops integrality, special ordered sets, indicator rows, and the hole in each semi-continuous column.
[[nodiscard]] Model relaxation_of(Model model);

/// Turns values of the minimisation into the user's terms.
struct UserObjective {
  explicit UserObjective(const Model& model) : sign(model.maximize ? -1 : 1), offset(model.offset) {}
  [[nodiscard]] double operator()(double value) const { return sign * value + offset + 0.0; }
  double sign, offset;
};

}  // namespace dejamip
