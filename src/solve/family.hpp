#pragma once
#include <map>
#include <optional>
#include <span>
#include <string>

#include "dejamip/model.hpp"
#include "policy/policy.hpp"

namespace dejamip {

/// One model as a few named, finite numbers. Size ratios, shares of column types and row kinds, and the range
/// of the coefficients give its structure. Its size and the levels of its data show drift.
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

/// How the data of `model` have left the range that training saw, or nothing. The fewer instances a range
/// rests on, the more it is widened. A family of the first release, or of one or two instances, never drifts.
[[nodiscard]] std::optional<std::string> family_drift(const Part& family, const Model& model);
[[nodiscard]] std::optional<std::string> family_drift(const Part& family, const Summary& summary);

/// The family of the instances of both.
[[nodiscard]] Part merge_families(const Part& earlier, const Part& later);

}  // namespace dejamip
