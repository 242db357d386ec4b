#pragma once
#include "jobs/job.hpp"
#include "nn/forest.hpp"
#include "reformulate/feature.hpp"

namespace dejamip {

// How timed runs become the labels of a selector.

/// A smaller gain counts as a tie.
inline constexpr double least_gain = 0.1;

/// The logarithm of how much better `run` did than `ordinary`, had both been stopped at `seconds`: by their
/// times, else by their gaps at the end, else by their solutions.
[[nodiscard]] double gain_at(const Run& ordinary, const Run& run, double seconds);

/// The weight of a label.
[[nodiscard]] double stake_of(double gain);

[[nodiscard]] nn::ForestLesson lesson_on(std::span<const Feature> features, int depth);

}  // namespace dejamip
