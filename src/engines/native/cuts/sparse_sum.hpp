#pragma once
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "dejamip/model.hpp"

namespace dejamip::native::cuts {

/// A sum of sparse vectors that is cleared in time proportional to its support.
class SparseSum {
 public:
  void grow_to(std::size_t size) {
    if (size <= values_.size()) return;
    values_.resize(size);
    listed_.resize(size);
  }
  /// A result that is only the rounding error of a cancellation becomes zero.
  void add(int index, double value) {
    if (!listed_[index]) {
      listed_[index] = 1;
      support_.push_back(index);
    }
    const double sum = values_[index] + value;
    values_[index] = std::abs(sum) < 1e-13 * std::abs(value) ? 0 : sum;
  }
  void add(std::span<const Entry> entries, double scale) {
    for (const auto& [index, value] : entries) add(index, scale * value);
  }
  void clear() {
    for (const int index : support_) {
      values_[index] = 0;
      listed_[index] = 0;
    }
    support_.clear();
  }
  [[nodiscard]] double operator[](int index) const { return values_[index]; }
  /// Every index added to since the last clearing. Some may hold zero.
  [[nodiscard]] std::span<const int> support() const { return support_; }

 private:
  std::vector<double> values_;
  std::vector<std::uint8_t> listed_;
  std::vector<int> support_;
};

}  // namespace dejamip::native::cuts
