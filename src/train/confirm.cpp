#include "train/confirm.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "train/measures.hpp"

namespace dejamip {
namespace {

/// The finalist has won its races already, so this one test may be mild.
constexpr double confirming_errors = 1;

/// A full cap, or more if the time allows it for every run.
double confirming_cap(const Lab& lab, double until) {
  if (lab.options().goal == Goal::primal) return lab.horizon();
  const double runs_per_slot = std::max(1.0, 2.0 * lab.split().confirm.size() / lab.slots());
  return std::clamp(0.9 * (until - lab.now()) / runs_per_slot, lab.horizon(), lab.options().time_limit);
}

}  // namespace

Confirmation confirm(Lab& lab, const Contender& finalist, const Contender& baseline, double until) {
  const double cap = confirming_cap(lab, until);
  lab.say(fmt::format("Confirming on {} held-back instances", lab.split().confirm.size()));
  for (const int instance : lab.split().confirm | std::views::reverse)
    for (const Contender* contender : {&baseline, &finalist})
      if (lab.has_room() || lab.wait(until)) lab.start(*contender, instance, cap);
  while (lab.wait(until)) continue;
  lab.cancel_all();

  Confirmation confirmation;
  std::vector<double> before, after, gains;
  for (const int instance : lab.split().confirm) {
    const Run* plain = lab.find(baseline, instance);
    const Run* trained = lab.find(finalist, instance);
    if (plain == nullptr || trained == nullptr || !lab.usable(instance)) continue;
    const bool timed = lab.options().goal == Goal::proof && trained->finished();
    // A run that was cut short counts for no more than its cap. One that failed counts for all of it.
    const double plain_seconds = plain->finished() ? plain->seconds : std::max(plain->seconds, cap);
    before.push_back(timed ? plain_seconds : lab.score(*plain, instance));
    after.push_back(timed ? trained->seconds : lab.score(*trained, instance));
    gains.push_back(lab.gain(*plain, *trained, instance));
    confirmation.worst_ratio = std::max(confirmation.worst_ratio, after.back() / before.back());
    confirmation.seconds_saved += plain_seconds - trained->seconds;
    confirmation.cut_short += timed && !plain->finished();
    confirmation.estimated += lab.options().goal == Goal::proof && !timed;
  }
  if (gains.empty()) return confirmation;
  const Estimate estimate(gains);
  confirmation.instances = estimate.count;
  confirmation.untrained = shifted_geometric_mean(before);
  confirmation.trained = shifted_geometric_mean(after);
  confirmation.seconds_saved /= estimate.count;
  if (!baseline.parts.empty()) {
    confirmation.won = estimate.mean + confirming_errors * estimate.error > -minimum_effect;
    return confirmation;
  }
  // One instance may be all that is left, and then only a wide lead will do.
  confirmation.won =
      estimate.mean - (estimate.count > 1 ? confirming_errors : 2) * estimate.error > minimum_effect &&
      confirmation.trained < confirmation.untrained;
  return confirmation;
}

}  // namespace dejamip
