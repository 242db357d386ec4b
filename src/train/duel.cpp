#include "train/duel.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace dejamip {
namespace {

constexpr double winning_errors = 2;
constexpr int fewest_known = 8;
/// No rival runs for longer than this many times the holder.
constexpr double longest_run = 3;
/// How far, in summed gains, a rival may fall behind when runs are dearest.
constexpr double least_margin = 0.35;

/// Cheap runs allow a wider margin, and so do primal integrals, which hang on a few lucky moments.
double affordable_margin(const Lab& lab, const Run& held) {
  const double least = lab.options().goal == Goal::primal ? 2 * least_margin : least_margin;
  return std::clamp(std::log(lab.horizon() / held.seconds) / 4, least, std::log(longest_run));
}

/// What is left of the margin, if each instance must yield the minimum effect.
double slack(std::span<const double> gains, double margin) {
  return margin + std::accumulate(gains.begin(), gains.end(), 0.0) - minimum_effect * gains.size();
}

Verdict judge_rival(std::span<const double> gains, double margin, int available, bool dear) {
  const Estimate estimate(gains);
  if (slack(gains, margin) <= 0) return Verdict::lost;
  // From 0 for the dearest runs to 0.75: cheap ones buy more instances, and more benefit of the doubt.
  const double patience = margin - least_margin;
  if (estimate.count < std::min<double>(2 + (dear ? 0 : std::round(4 * patience)), available))
    return Verdict::open;
  if (estimate.exceeds_minimum(winning_errors)) return Verdict::won;
  return estimate.count < 2 || estimate.exceeds_minimum(-patience) ? Verdict::open : Verdict::lost;
}

Verdict judge_holder(std::span<const double> gains) {
  Estimate estimate(gains);
  if (estimate.exceeds_minimum(winning_errors)) return Verdict::won;
  estimate.mean = -estimate.mean;
  return estimate.exceeds_minimum(winning_errors) ? Verdict::lost : Verdict::open;
}

/// Equal trees mean that the change did nothing, unless it made each node quicker.
bool same_search(const Run& a, const Run& b) {
  return a.finished() && b.finished() && a.nodes > 1 && a.nodes == b.nodes && a.engine == b.engine;
}

}  // namespace

std::vector<int> duel_order(const Lab& lab, const Contender& holder, const Contender& rival, int turn) {
  std::vector<int> order = lab.split().select;
  const auto known = std::stable_partition(order.begin(), order.end(), [&](int instance) {
    return lab.find(holder, instance, lab.horizon()) != nullptr;
  });
  if (known != order.begin())
    std::rotate(order.begin(), order.begin() + turn % (known - order.begin()), known);
  const auto paired = std::stable_partition(
      order.begin(), known, [&](int instance) { return lab.find(rival, instance) != nullptr; });
  // A holder that has run only where it was lucky would beat every rival there.
  if (known != order.end() && known - order.begin() < fewest_known && lab.options().goal == Goal::proof)
    std::rotate(paired, known, known + 1);
  return order;
}

Standing compare(const Lab& lab, const Contender& holder, const Contender& rival, std::span<const int> order,
                 Burden burden) {
  Standing standing;
  std::vector<double> gains;
  double margin = 0;
  const int available = std::ranges::count_if(order, [&](int instance) { return lab.usable(instance); });
  for (const int instance : order) {
    if (standing.wanted.size() > lab.slots()) break;
    if (!lab.usable(instance)) continue;
    const Run* held = lab.find(holder, instance, lab.horizon());
    if (held == nullptr) {
      standing.wanted.push_back({holder, instance, lab.horizon()});
      continue;
    }
    if (margin == 0) margin = affordable_margin(lab, *held);
    double cap = lab.horizon();
    if (lab.options().goal == Goal::proof && held->finished()) {
      const double factor = burden == Burden::rival ? std::exp(slack(gains, margin)) : longest_run;
      cap = std::min(cap, std::min(factor, longest_run) * held->seconds);
    }
    const Run* tried = lab.find(rival, instance, cap);
    if (tried == nullptr) standing.wanted.push_back({rival, instance, cap});
    if (!standing.wanted.empty()) continue;

    gains.push_back(lab.gain(*held, *tried, instance));
    standing.gain = Estimate(gains);
    standing.verdict = burden == Burden::rival ? judge_rival(gains, margin, available, !held->finished())
                                               : judge_holder(gains);
    if (burden == Burden::rival && same_search(*held, *tried) && standing.gain.mean < minimum_effect)
      standing.verdict = Verdict::lost;
    if (standing.verdict != Verdict::open) return standing;
  }
  if (standing.wanted.empty()) {
    const double needed = burden == Burden::holder ? -minimum_effect : lab.options().confirm ? infinity : 0;
    standing.verdict = standing.gain.mean > needed ? Verdict::won : Verdict::lost;
  }
  return standing;
}

}  // namespace dejamip
