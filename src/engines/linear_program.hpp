#pragma once
#include <memory>
#include <span>

#include "model/deadline.hpp"
#include "model/relaxation.hpp"

class Highs;

namespace dejamip {

/// The linear relaxation of a minimisation. Each solve goes on from the last one's basis.
class LinearProgram {
 public:
  /// `model` is plain.
  explicit LinearProgram(const Model& model);
  ~LinearProgram();

  void add_row(double lower, std::span<const Entry> entries, double upper);
  /// Unknown if there is no optimum, or time runs out.
  [[nodiscard]] Relaxation solve(const Deadline& deadline);

 private:
  std::unique_ptr<Highs> highs_;
};

}  // namespace dejamip
