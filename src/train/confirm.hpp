#pragma once
#include "train/lab.hpp"

namespace dejamip {

/// The finalist against the untrained solve, or the policy that training went on from, on instances that had
/// no part in choosing it.
struct Confirmation {
  int instances = 0;
  bool won = false;
  double untrained = 0, trained = 0;  ///< Shifted geometric means of the scores.
  double worst_ratio = 0;             ///< Of trained to untrained, on any one instance.
  double seconds_saved = 0;           ///< By a solve, on average.
  int cut_short = 0;  ///< Instances on which only the finalist finished, so that its gain is understated.
  int estimated = 0;  ///< Instances on which it did not finish, so that times to a proof are guesses.
};

/// Runs both on as many held-back instances as fit before `until`. Against an older policy, the finalist
/// has more to go on and wins a tie.
[[nodiscard]] Confirmation confirm(Lab& lab, const Contender& finalist, const Contender& baseline,
                                   double until);

}  // namespace dejamip
