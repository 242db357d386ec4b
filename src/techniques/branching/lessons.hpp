#pragma once
#include "nn/lesson.hpp"
#include "techniques/branching/form.hpp"
#include "techniques/branching/samples.hpp"

namespace dejamip::branching {

/// What the trees' samples teach a model of this shape. `for_native` lets it use the feature that SCIP lacks.
[[nodiscard]] nn::Lesson lesson_of(const nn::Shape& shape, std::span<const Tree* const> trees,
                                   bool for_native, unsigned seed);

}  // namespace dejamip::branching
