#pragma once
#include <memory>
#include <vector>

#include "train/learner.hpp"

namespace dejamip {

/// A fresh learner for every technique, in the order of their turns. The probe has chosen an engine by then,
/// and its knobs wait for the parts that change what it has to do. What `conditions` fix is not raced.
[[nodiscard]] std::vector<std::unique_ptr<Learner>> make_learners(Goal goal, const Conditions& conditions);

}  // namespace dejamip
