#pragma once
#include <array>
#include <string_view>

#include "hooks/primal.hpp"
#include "nn/graph.hpp"

namespace dejamip::diving {

/// The shares of the columns that the selective heads accept, largest first.
inline constexpr std::array<float, 4> coverages{0.97F, 0.9F, 0.75F, 0.5F};

/// How predictions become sub-MIPs. Each begins by fixing every column.
enum class Style {
  likeliest,  ///< The likeliest values, at each coverage.
  sampled,    ///< Drawn columns and values, twice at each coverage.
  trust,      ///< Trust regions around the surest zeros and ones (Han et al. 2023).
};
inline constexpr std::array<std::string_view, 3> style_names{"likeliest values", "samples", "trust regions"};

/// Logits in the form that a network gives them, from the relaxation alone.
[[nodiscard]] nn::Matrix rounding_logits(const Model& model, const Relaxation& relaxation);

/// `logits` has, for each column, those of its bits and then those of the selective heads.
[[nodiscard]] Dive decode(const Model& model, const nn::Matrix& logits, Style style);

}  // namespace dejamip::diving
