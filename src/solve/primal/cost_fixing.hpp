#pragma once
#include <optional>
#include <span>

#include "dejamip/model.hpp"

namespace dejamip {

/// `model`, a plain minimisation, with the bounds that its integer columns have in every solution of `whole`
/// whose objective is at most `objective`. Nothing if that tightens none. `whole` may have more rows.
///
/// Any `duals` of `whole` give valid bounds: with z = c - A'y, every solution has c.x >= L + |z_j| d_j, where
/// L takes each y_i and z_j at its cheaper side and d_j is column j's distance from that side.
[[nodiscard]] std::optional<Model> fixed_by_reduced_costs(const Model& model, const Model& whole,
                                                          std::span<const double> duals, double objective);

}  // namespace dejamip
