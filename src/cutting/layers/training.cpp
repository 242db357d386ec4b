#include <algorithm>
#include <cmath>
#include <numeric>

#include "cutting/layers/policy.hpp"
#include "model/adam.hpp"

namespace dejamip::cuts {
namespace {

constexpr int draws_of_a_model = 4, updates_between_checks = 50;
constexpr double rate = 0.01;
constexpr std::size_t most_checked = 32;

double mean_bound(const LayerPolicy& policy, std::span<const Model> models) {
  double sum = 0;
  for (const Model& model : models) {
    Rounds relaxation(model, {});
    policy.cut(relaxation);
    if (relaxation.solve() == WarmLp::End::unknown) return -infinity;
    if (relaxation.is_solved()) sum += relaxation.lp().objective() / models.size();
  }
  return sum;
}

/// Adds `vector` times `factor`, cut down to a length of at most 1. Near a change of basis, slopes
/// have no bound.
void add_clipped(std::vector<double>& sum, const std::vector<double>& vector, double factor) {
  const double length =
      std::abs(factor) * std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0));
  if (!std::isfinite(length) || length == 0) return;
  for (std::size_t k = 0; k < sum.size(); ++k) sum[k] += std::min(1.0, 1 / length) * factor * vector[k];
}

}  // namespace

LayerPolicy train_layers(LayerPolicy policy, std::span<const Model> models, const Budget& budget,
                         unsigned seed) {
  if (models.empty()) return policy;
  const std::span<const Model> checked = models.last(std::min(models.size(), most_checked));
  const double order = policy.columns + 1,
               each_pass = policy.rounds * (2e5 + policy.cuts * (3e4 + 200 * order * order));
  std::mt19937 random(seed);
  Adam adam(policy.parameters.size());
  LayerPolicy best = policy;
  double best_bound = -infinity, operations = 0, typical_rise = 0;
  for (int update = 0;; ++update) {
    const double used = budget.used(operations);
    if (update % updates_between_checks == 0 || used >= 1) {
      operations += checked.size() * each_pass;
      const double bound = mean_bound(policy, checked);
      if (bound > best_bound) {
        best_bound = bound;
        best = policy;
      }
    }
    if (used >= 1) return best;

    const Model& model = models[random() % models.size()];
    std::vector<LayerTrial> trials;
    double mean = 0;
    for (int draw = 0; draw < draws_of_a_model; ++draw)
      if (std::optional<LayerTrial> trial = try_layers(policy, model, &random))
        mean += trials.emplace_back(*std::move(trial)).bound;
    operations += draws_of_a_model * each_pass;
    if (trials.empty()) continue;
    mean /= trials.size();
    typical_rise += (mean - trials[0].first_bound - typical_rise) / std::min(update + 1, 100);
    if (typical_rise <= 0) continue;
    std::vector<double> ascent(policy.parameters.size());
    for (const LayerTrial& trial : trials) {
      add_clipped(ascent, trial.slope, 1 / typical_rise);
      add_clipped(ascent, trial.choice_slope, (trial.bound - mean) / typical_rise);
    }
    adam.tick();
    for (std::size_t k = 0; k < ascent.size(); ++k)
      policy.parameters[k] += rate * (1 - 0.95 * used) * adam.step(k, -ascent[k]);
  }
}

}  // namespace dejamip::cuts
