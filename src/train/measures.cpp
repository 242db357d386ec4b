#include "train/measures.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace dejamip {

double busy_seconds(const Run& run) { return std::min(run.seconds, run.processor_seconds); }

double estimated_seconds(const Run& run) {
  if (run.finished()) return run.seconds;
  // Each percent of gap stands for ten times the work done, and a run with no gap yet for a gap of 400%.
  const double by_gap = 1 + 1000 * std::min(run.gap, std::isfinite(run.objective) ? 2.0 : 4.0);
  // Early in a search the explored share is next to nothing, whatever the time to come.
  const double by_tree = 1 / std::clamp(run.explored, 1 / (16 * by_gap), 1.0);
  const double spent = std::isfinite(run.cap) ? std::max(run.seconds, run.cap) : run.seconds;
  return spent * std::sqrt(by_gap * by_tree);
}

double primal_gap(double objective, double best) {
  if (objective == best) return 0;
  if (!std::isfinite(objective) || !std::isfinite(best) || objective * best < 0) return 1;
  return std::abs(objective - best) / std::max(std::abs(objective), std::abs(best));
}

double primal_integral(const Run& run, double best, double horizon) {
  double integral = 0, since = 0, gap = 1;
  for (const auto& [seconds, objective] : run.trace) {
    if (seconds >= horizon) break;
    integral += gap * (seconds - since);
    since = seconds;
    gap = primal_gap(objective, best);
  }
  const double end = run.finished() ? std::clamp(run.seconds, since, horizon) : horizon;
  return integral + gap * (end - since);
}

double shifted_geometric_mean(std::span<const double> values) {
  constexpr double shift = 0.1;
  double sum = 0;
  for (const double value : values) sum += std::log(value + shift);
  return std::exp(sum / values.size()) - shift;
}

bool contradicts(double bound, double objective, double gap) {
  if (!std::isfinite(objective)) return bound > objective;
  return bound - objective > (gap + 1e-5) * std::max(1.0, std::abs(objective));
}

double gain(double before, double after) {
  constexpr double shift = 0.005, most = 4;
  return std::log(std::clamp((before + shift) / (after + shift), 1 / most, most));
}

Estimate::Estimate(std::span<const double> gains) : count(gains.size()) {
  if (gains.empty()) return;
  constexpr double typical_spread = 0.2, typical_weight = 2;
  mean = std::accumulate(gains.begin(), gains.end(), 0.0) / count;
  double squares = typical_weight * typical_spread * typical_spread;
  for (const double value : gains) squares += (value - mean) * (value - mean);
  error = std::sqrt(squares / (typical_weight + count - 1) / count);
}

}  // namespace dejamip
