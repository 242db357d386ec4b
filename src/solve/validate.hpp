#pragma once
#include "dejamip/model.hpp"

namespace dejamip {

/// Numbers of this size or more are infinite to the engines.
inline constexpr double engine_infinity = 1e20;

/// Throws InputError, naming the column or row, unless the model is well formed and its coefficients are
/// below `engine_infinity`. Crossed bounds are no fault: they make a model infeasible.
void validate(const Model& model);

}  // namespace dejamip
