#pragma once
#include <span>
#include <vector>

#include "train/instances.hpp"

namespace dejamip {

/// Which instances teach, which choose between candidates, and which judge the finalist. All are indices.
struct Split {
  static constexpr int held_back = -2;  ///< The fold of the instances in `confirm`.

  std::vector<int> pool;     ///< All but those held back, oldest first.
  std::vector<int> select;   ///< Those of the pool on which candidates are raced.
  std::vector<int> confirm;  ///< Held back.
  /// For each instance. A part that runs on one was fitted on the pool without that instance's fold.
  std::vector<int> fold;

  /// The instances that a part may have learned from when it runs on `instance`.
  [[nodiscard]] std::vector<int> sources(int instance) const;
  /// The same split with every other fold of the pool joined into one, for fits that are costly.
  [[nodiscard]] Split halved() const;
};

inline constexpr int fewest_instances = 5;

/// Holds back a quarter if `confirm` is set: the newest, where every name has a number or some are synthetic,
/// and then no more than half of the real ones. A large pool is divided between learning and selecting; in a
/// small one, each instance does both and the folds rotate.
[[nodiscard]] Split split_instances(std::span<const Instance> instances, bool confirm);

}  // namespace dejamip
