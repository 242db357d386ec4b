#pragma once
#include <span>

#include "jobs/job.hpp"
#include "model/range.hpp"
#include "nn/graph.hpp"

// An integer column is decided bit by bit: each bit keeps the lower or the upper half of its range.
namespace dejamip::diving {

inline constexpr int most_bits = 8;

/// The column's whole range. Nothing if it is not an integer, is fixed or lacks a bound.
[[nodiscard]] std::optional<Range> open_range(const Model& model, int column);

/// The last value of the lower half.
[[nodiscard]] double middle(const Range& range);
[[nodiscard]] Range half(const Range& range, bool upper);

/// How many bits the widest column needs, up to `most_bits`, and at least one.
[[nodiscard]] int bits_needed(const Model& model);

/// Weights that fall off exponentially with the objective and sum to 1, at the temperature that makes a few
/// solutions count; but none that is far from the best. `pool` is best first, and not empty.
[[nodiscard]] std::vector<double> energy_weights(std::span<const Pooled> pool);

/// For each column and bit, the weighted share of the pool that takes the upper half, among the solutions
/// that agree with the majority on the bits before. A column's weights sum to 1 at most.
struct Targets {
  nn::Matrix values, weights;
};
[[nodiscard]] Targets targets_of(const Model& model, std::span<const Pooled> pool, int bits);

}  // namespace dejamip::diving
