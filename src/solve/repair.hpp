#pragma once
#include <optional>
#include <span>
#include <vector>

#include "model/deadline.hpp"
#include "model/incumbents.hpp"

namespace dejamip {

/// The best point of a minimisation that has the integers of `x`, rounded. Nothing if there is none, if the
/// model lacks integer or continuous columns, or if time runs out.
[[nodiscard]] std::optional<std::vector<double>> complete(const Model& model, std::span<const double> x,
                                                          const Deadline& deadline);

/// Repairs by `complete`. The model must outlive the result.
[[nodiscard]] Incumbents::Repair repair_by_completing(const Model& model, const Deadline& deadline);

}  // namespace dejamip
