#include "techniques/decomposition/contests.hpp"

#include <algorithm>
#include <cmath>

#include "nn/fitter.hpp"
#include "reformulate/blocks/features.hpp"
#include "train/measures.hpp"

namespace dejamip::decomposing {
namespace {

/// Differences in seconds well below this mean nothing to a user.
constexpr double shift = 0.03;
constexpr double least_gain = 0.1, most_weight = 2;
/// A model that the screen wrongly turns away loses far more than a detection costs.
constexpr double weight_of_hope = 5;

double objective_at(const Run& run, double seconds) {
  double objective = infinity;
  for (const auto& [time, value] : run.trace)
    if (time <= seconds) objective = value;
  return objective;
}

/// Of `run` over `ordinary`, had both been stopped at `seconds`. A run that is not done by then is charged
/// double.
double gain_at(const Run& ordinary, const Run& run, double seconds) {
  const auto done = [&](const Run& each) { return each.finished() && busy_seconds(each) <= seconds; };
  const auto charged = [&](const Run& each) {
    return shift + (done(each) ? busy_seconds(each) : 2 * std::min(seconds, each.cap));
  };
  if (done(ordinary) || done(run)) return std::log(charged(ordinary) / charged(run));
  if (seconds >= ordinary.cap)
    return 0.5 * std::log((1e-4 + std::min(1.0, ordinary.gap)) / (1e-4 + std::min(1.0, run.gap)));
  const double theirs = objective_at(ordinary, seconds), ours = objective_at(run, seconds);
  return ours < theirs ? 0.3 : ours > theirs ? -0.3 : 0;
}

nn::ForestLesson lesson_on(std::span<const blocks::Feature> features, int depth) {
  nn::ForestLesson lesson{.depth = depth};
  std::ranges::transform(features, std::back_inserter(lesson.trends), &blocks::Feature::trend);
  return lesson;
}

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
        judge.add(blocks::with_seconds(features, seconds), gain > least_gain,
                  std::clamp(std::abs(gain), least_gain, most_weight));
      }
  }
  return {nn::fit(screen, interrupt), nn::fit(judge, interrupt)};
}

}  // namespace dejamip::decomposing
