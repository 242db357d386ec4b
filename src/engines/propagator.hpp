#pragma once
#include <memory>
#include <span>
#include <vector>

#include "model/deadline.hpp"
#include "model/range.hpp"

namespace dejamip {

/// Fixes integer columns one after another, with what the rows imply from each. Thread-safe.
class Propagator {
 public:
  /// `model` is a plain minimisation.
  explicit Propagator(const Model& model);
  ~Propagator();

  /// Imposes the ranges in order, leaving out each that propagation refutes. Returns the bounds of the
  /// integer columns that this has tightened. They may still admit no solution. The ranges are whole, and of
  /// integer columns.
  [[nodiscard]] std::vector<Range> impose(std::span<const Range> ranges, const Deadline& deadline) const;

 private:
  struct Root;
  std::unique_ptr<const Root> root_;
};

}  // namespace dejamip
