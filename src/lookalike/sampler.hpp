#pragma once
#include <vector>

#include "families/random.hpp"
#include "lookalike/variation.hpp"

namespace dejamip::lookalike {

/// Draws models whose varying numbers move together as they do in the instances.
///
/// A sample is x_a + t (x_b - x_a) + sum_k z_k (x_k - mean), for two instances a and b, a share t up to a
/// half and small random z: a mixture, plus noise with the instances' own low-rank covariance. Each number
/// then returns to its observed range and precision. Whether it is zero, infinite or negative is never mixed:
/// that comes from a or from b, and from the same one for all quantities that change in the same instances.
class Sampler {
 public:
  /// `variation` must outlive it.
  explicit Sampler(const Variation& variation);

  /// `boldness`, from 0 to 1, scales the distance from a real instance. Below a half there is no noise, so
  /// that linear relations that hold in all instances survive, but for rounding.
  [[nodiscard]] Model draw(generators::Random& random, double boldness) const;

 private:
  struct Habits {
    int switch_index;  ///< Shared by the quantities that change their kind in the same instances.
    bool two_valued;   ///< Then it takes no value between the two.
    double scale;      ///< All finite values are multiples of step / scale; zero if they have many decimals.
    double step;
  };

  const Variation& variation_;
  std::vector<double> newest_;
  std::vector<Habits> habits_;  ///< Of each quantity.
  int switches_ = 0;
};

}  // namespace dejamip::lookalike
