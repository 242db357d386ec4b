#include "techniques/decomposition/contests.hpp"

#include <algorithm>
#include <cmath>

#include "nn/fitter.hpp"
#include "reformulate/blocks/features.hpp"
#include "train/verdicts.hpp"

namespace dejamip::decomposing {
namespace {

/// A model that the screen wrongly turns away loses far more than a detection costs.
constexpr double weight_of_hope = 5;

}  // namespace

double Contest::gain() const {
  double best = -infinity;
  for (const Entry& entry : entries) best = std::max(best, gain_at(ordinary, entry.run, ordinary.cap));
  return best;
}

bool Contest::won() const { return gain() > least_gain; }

double cap_against(const Run& ordinary) { return std::min(ordinary.cap, 0.1 + 3 * ordinary.seconds); }

Selector fit_selector(std::span<const Contest* const> contests, bool with_screen, const Deadline& interrupt) {
  nn::ForestLesson screen = lesson_on(blocks::model_features(), 2),
                   judge = lesson_on(blocks::candidate_features(), 3);
  for (const Contest* contest : contests) {
    if (with_screen) screen.add(contest->model_features, contest->won(), contest->won() ? weight_of_hope : 1);
    for (const auto& [features, run] : contest->entries)
      for (const double share : {1.0, 1.0 / 4, 1.0 / 16}) {
        const double seconds = share * contest->ordinary.cap, gain = gain_at(contest->ordinary, run, seconds);
        judge.add(blocks::with_seconds(features, seconds), gain > least_gain, stake_of(gain));
      }
  }
  return {nn::fit(screen, interrupt), nn::fit(judge, interrupt)};
}

}  // namespace dejamip::decomposing
