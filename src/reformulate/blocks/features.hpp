#pragma once
#include <span>
#include <string_view>
#include <vector>

#include "reformulate/blocks/detect.hpp"
#include "reformulate/feature.hpp"

// What the selector sees.
namespace dejamip::blocks {

/// Of the model alone, from one pass over its matrix.
[[nodiscard]] std::span<const Feature> model_features();
[[nodiscard]] std::vector<float> describe_model(const Model& model);

/// Of a candidate, its model and the time that is left.
[[nodiscard]] std::span<const Feature> candidate_features();
[[nodiscard]] std::vector<float> describe_candidate(const Model& model, const Candidate& candidate,
                                                    double seconds);
/// The same candidate with another time left.
[[nodiscard]] std::vector<float> with_seconds(std::vector<float> features, double seconds);

}  // namespace dejamip::blocks
