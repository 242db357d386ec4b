#pragma once
#include "nn/lesson.hpp"
#include "train/learner.hpp"

namespace dejamip {

/// The width and rounds that keep a prediction on `model` within a few milliseconds.
[[nodiscard]] nn::Shape shape_for(const Model& model, int column_features, int row_features, int outputs);

/// True once its examples take a few hundred megabytes.
[[nodiscard]] bool is_full(const nn::Lesson& lesson);

/// Fits the lesson in about `seconds`, whatever its `steps`, or in half of that from a `start`. Gives a part
/// that holds the network alone. With no label, or far too little time, that is the start, or nothing.
[[nodiscard]] Part fit_network(nn::Lesson lesson, double seconds, const Deadline& interrupt);

/// Adds to a lesson what one example teaches, given its model.
using Teacher = std::function<void(const Instance&, const Model&, nn::Lesson&)>;

/// Fits `lesson`'s network to the newest examples with solutions, as many as its time and a few hundred
/// megabytes allow. `lesson` has no examples, and its `start`, if any, is for the first fit.
[[nodiscard]] Study network_study(nn::Lesson lesson, std::function<Teacher(Examples)> teacher_of,
                                  const Evidence& evidence);

}  // namespace dejamip
