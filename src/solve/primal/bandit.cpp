#include "solve/primal/bandit.hpp"

#include <algorithm>
#include <cmath>

#include "solve/primal/arms.hpp"

namespace dejamip {
namespace {

constexpr double usual_hope = 0.3, first_size = 0.2, least_size = 1e-4, most_size = 0.95;

}  // namespace

Bandit::Bandit(const ArmRecords& past, double unit) : unit_(unit) {
  double gains = 0, seconds = 0;
  for (const auto& [name, record] : past) {
    gains += record.gains;
    seconds += record.seconds;
  }
  for (const Arm& arm : arms()) {
    Standing standing{.total = {first_size}, .hope = usual_hope, .step_seconds = unit / 2};
    if (const auto known = past.find(arm.name); known != past.end() && gains > 0 && seconds > 0) {
      // Its gains against those that its time would have bought from the mean arm.
      const double merit = (known->second.gains + 1) / (known->second.seconds * gains / seconds + 1);
      standing.hope *= std::clamp(merit * merit, 0.03, 10.0);
      standing.total.size = std::clamp(known->second.size, least_size, most_size);
      standing.steps = 2;
    }
    standings_.push_back(standing);
  }
}

int Bandit::choose(std::span<const int> usable, std::mt19937_64& random) const {
  std::vector<double> odds;
  for (const int arm : usable) {
    const Standing& standing = standings_[arm];
    const double rate = (standing.recent_gains + standing.hope) / (standing.recent_seconds + unit_);
    odds.push_back(rate / standing.step_seconds);
  }
  return usable[std::discrete_distribution<>(odds.begin(), odds.end())(random)];
}

void Bandit::observe(int arm, double seconds, double rise, bool exhausted) {
  // Rises shrink as a search goes on, so each counts against those just before it.
  double gain = 0;
  if (rise > 0) {
    typical_rise_ = typical_rise_ == 0 ? rise : std::pow(typical_rise_, 0.75) * std::pow(rise, 0.25);
    gain = std::clamp(std::pow(rise / typical_rise_, 0.8), 0.03, 10.0);
  }
  seconds_ += seconds;
  const double kept = std::exp(-3 * seconds / (seconds_ + 20 * unit_));
  for (Standing& each : standings_) {
    each.recent_gains *= kept;
    each.recent_seconds *= kept;
  }
  Standing& standing = standings_[arm];
  standing.recent_gains += gain;
  standing.recent_seconds += seconds;
  standing.total.gains += gain;
  standing.total.seconds += seconds;
  standing.step_seconds = (standing.step_seconds + seconds + 1e-5) / 2;

  // The odds of being set free change by a factor that starts at 2 and settles.
  if (exhausted && rise > 0) return;
  const double factor = 1 + std::max(0.15, 1 / std::sqrt(++standing.steps));
  double& size = standing.total.size;
  const double odds = size / (1 - size) * (exhausted ? factor : 1 / (factor * factor));
  size = std::clamp(odds / (1 + odds), least_size, most_size);
}

ArmRecords Bandit::records() const {
  ArmRecords records;
  for (std::size_t arm = 0; arm < standings_.size(); ++arm)
    if (standings_[arm].total.seconds > 0) records.emplace(arms()[arm].name, standings_[arm].total);
  return records;
}

}  // namespace dejamip
