#pragma once
#include <memory>

#include "fit/device.hpp"
#include "nn/lesson.hpp"

namespace dejamip::nn {

/// A network in libtorch, with a lesson's examples and Adam's state. It sets libtorch to one thread.
/// Examples are given by their index in the lesson; the loss needs one with labels.
class Student {
 public:
  /// The lesson has passed `check`, and outlives the student.
  Student(const Network& network, const Lesson& lesson, Device device);
  ~Student();

  [[nodiscard]] Matrix predict(int example) const;
  /// See loss.hpp.
  [[nodiscard]] double loss(int example) const;
  /// Of the loss, for every weight but the prenorm.
  [[nodiscard]] Weights gradient(int example) const;

  /// One step of Adam, with a clipped gradient. Weights decay towards the lesson's start, or else zero.
  void learn(int example, double rate);

  [[nodiscard]] Network network() const;
  /// Goes back to what `network` gave earlier.
  void restore(const Network& earlier);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace dejamip::nn
