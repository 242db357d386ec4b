#pragma once
#include <memory>
#include <vector>

#include "train/learner.hpp"

namespace dejamip {

/// A fresh learner for every technique, cheapest lever first.
[[nodiscard]] std::vector<std::unique_ptr<Learner>> make_learners(Goal goal);

}  // namespace dejamip
