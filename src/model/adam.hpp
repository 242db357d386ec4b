#pragma once
#include <cmath>
#include <vector>

namespace dejamip {

/// Kingma and Ba's (2015) step, for parameters that are numbered.
class Adam {
 public:
  explicit Adam(std::size_t count) : mean_(count), square_(count) {}

  /// Call it once before the steps of each update.
  void tick() {
    mean_weight_ = 0.9 * mean_weight_ + 0.1;
    square_weight_ = 0.999 * square_weight_ + 0.001;
  }
  /// What to add to parameter k, at a rate of 1, to go down this gradient.
  [[nodiscard]] double step(std::size_t k, double gradient) {
    if (gradient == 0 && mean_[k] == 0) return 0;
    mean_[k] = 0.9 * mean_[k] + 0.1 * gradient;
    square_[k] = 0.999 * square_[k] + 0.001 * gradient * gradient;
    if (std::abs(mean_[k]) < 1e-100) mean_[k] = 0;
    return -mean_[k] / mean_weight_ / (std::sqrt(square_[k] / square_weight_) + 1e-8);
  }
  void halt(std::size_t k) { mean_[k] = 0; }

 private:
  std::vector<double> mean_, square_;
  double mean_weight_ = 0, square_weight_ = 0;
};

}  // namespace dejamip
