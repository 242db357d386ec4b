#pragma once
#include "engines/engine.hpp"

namespace dejamip::branch_price {

struct Options {
  bool merging, smoothing, diving, restricted_master, fixing;
  const Engine* pricing;  ///< Prices every block. Null leaves the choice to each block.
  bool counts_only;       ///< Merged blocks branch by the general rule alone.
  int trials;             ///< How many branchings are tried on the master.
};

[[nodiscard]] std::vector<Knob> knobs();
[[nodiscard]] Options read_options(const Settings& settings);

}  // namespace dejamip::branch_price
