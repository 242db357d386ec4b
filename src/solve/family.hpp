#pragma once
#include <map>
#include <optional>
#include <span>
#include <string>

#include "dejamip/model.hpp"
#include "policy/policy.hpp"

namespace dejamip {

/// The structure of one model as a few named, finite numbers: size ratios, shares of column types and row
/// kinds, and the range of the coefficients. The values of costs, bounds and sides play almost no part.
using Summary = std::map<std::string, double>;

/// One pass over the matrix.
[[nodiscard]] Summary summarize(const Model& model);

/// The range that each number takes over the training instances, for Policy::family.
[[nodiscard]] Part describe_family(std::span<const Summary> instances);

/// The family of one instance, which has the median of each number.
[[nodiscard]] Part describe_typical(std::span<const Summary> instances);

/// Why `model` is not of the family, or nothing if it is. Each range is widened enough to admit instances of
/// several times the size. A family that was never described admits every model.
[[nodiscard]] std::optional<std::string> family_mismatch(const Part& family, const Model& model);
[[nodiscard]] std::optional<std::string> family_mismatch(const Part& family, const Summary& summary);

}  // namespace dejamip
