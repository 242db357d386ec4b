#pragma once
#include <string>
#include <vector>

#include "bench/workshop.hpp"

namespace dejamip {

/// SCIP and HiGHS, without the knob and the presets through which the native engine would help them.
[[nodiscard]] std::vector<Engine> peer_engines();

struct TunedPeer {
  Policy policy;
  std::string note;
};

/// The best that the search of `train` finds for either peer with this budget. In a series, the peer also
/// gets the previous instance's solution if that helps it here. The store keeps the result.
[[nodiscard]] TunedPeer tune_peer(const Workshop& workshop, std::vector<Instance> instances,
                                  const Conditions& conditions, double budget, int slots);

/// The peers' preset that wins a capped race on the very instances that it will be timed on.
[[nodiscard]] TunedPeer fastest_preset(const Workshop& workshop, std::vector<Instance> instances,
                                       const Conditions& conditions, double time_limit, int slots);

}  // namespace dejamip
