#pragma once
#include <optional>
#include <span>
#include <string>

#include "dejamip/model.hpp"

namespace dejamip {

/// Numbers of this size or more are infinite to the engines.
inline constexpr double engine_infinity = 1e20;

/// Throws InputError, naming the column or row, unless the model is well formed and its coefficients are
/// below `engine_infinity`. Crossed bounds are no fault: they make a model infeasible.
void validate(const Model& model);

/// Why a point from a user is no solution, or nothing if it is one. Integers that are nearly whole are
/// rounded in place first, so a point that leans on their error fails.
[[nodiscard]] std::optional<std::string> round_and_check(const Model& model, std::span<double> x);

}  // namespace dejamip
