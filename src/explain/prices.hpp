#pragma once
#include <span>

#include "model/deadline.hpp"
#include "model/relaxation.hpp"

namespace dejamip::explain {

/// The LP that is left of a plain model once its integers are fixed as in `x`. A dual is the change of the
/// model's own objective as a row's sides rise by one, and a reduced cost the same for a column's bounds.
[[nodiscard]] Relaxation prices_at(const Model& model, std::span<const double> x, const Deadline& deadline);

}  // namespace dejamip::explain
