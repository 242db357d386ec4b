#pragma once
#include <string>

#include "dejamip/model.hpp"
#include "model/decomposition.hpp"

namespace dejamip::blocks {

/// An SVG of the matrix as written and as decomposed, side by side. Large matrices are drawn in coarser
/// cells, so its size is bounded. It holds no text of the user's.
[[nodiscard]] std::string picture(const Model& model, const Decomposition& decomposition);

}  // namespace dejamip::blocks
