#include "train/verdicts.hpp"

#include <algorithm>
#include <cmath>

#include "train/measures.hpp"

namespace dejamip {
namespace {

/// Differences in seconds well below this mean nothing to a user.
constexpr double shift = 0.03;
constexpr double most_stake = 2;

double objective_at(const Run& run, double seconds) {
  double objective = infinity;
  for (const auto& [time, value] : run.trace)
    if (time <= seconds) objective = value;
  return objective;
}

}  // namespace

/// A run that is not done by then is charged double.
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

double stake_of(double gain) { return std::clamp(std::abs(gain), least_gain, most_stake); }

nn::ForestLesson lesson_on(std::span<const Feature> features, int depth) {
  nn::ForestLesson lesson{.depth = depth};
  std::ranges::transform(features, std::back_inserter(lesson.trends), &Feature::trend);
  return lesson;
}

}  // namespace dejamip
