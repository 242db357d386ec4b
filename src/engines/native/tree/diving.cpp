// Diving: round some columns, solve the LP again, and repeat until the point is whole.
#include "engines/native/tree/search.hpp"
#include "model/check.hpp"

namespace dejamip::native {

/// The candidates, each with the direction that the rule regrets less, least regret first.
std::vector<Search::Split> Search::rank_roundings(Dive rule) const {
  std::vector<std::pair<double, Split>> regrets;
  for (const Worker::Candidate& candidate : worker_.candidates) {
    const int j = problem_.root_column[candidate.column];
    const double fraction = candidate.value - std::floor(candidate.value);
    const auto regret = [&](bool up) {
      const double distance = up ? 1 - fraction : fraction;
      const auto price = [&](bool way) {
        return worker_.pseudocosts.gain(j, way) + 1e-3 * problem_.cost_unit;
      };
      switch (rule) {
        case Dive::upward: return distance + !up;
        case Dive::guided: return distance + ((worker_.guide[j] > candidate.value) != up);
        case Dive::locks:
          return distance + (worker_.goal.locks(j, up) == 0 ? 1e6 : worker_.goal.locks(j, up));
        default:
          return (up ? 0.1 : 1) * distance * price(up) / ((1 - distance) * price(!up));  // Ones decide more.
      }
    };
    const double down = regret(false), up = regret(true);
    regrets.emplace_back(std::min(down, up), Split{candidate.column, candidate.value, up <= down});
  }
  std::ranges::stable_sort(regrets, {}, &std::pair<double, Split>::first);
  worker_.operations += 40.0 * regrets.size();
  std::vector<Split> ranked;
  ranked.reserve(regrets.size());
  for (const auto& [regret, split] : regrets) ranked.push_back(split);
  return ranked;
}

/// A dive that runs out of work finds nothing, so each step rounds as many columns as it takes to arrive in
/// time. A step that fails is tried again with fewer, and at last with its first column rounded the other
/// way.
void Search::dive() {
  Errand& errand = *trip_.errand;
  const auto solves = [&] {
    Node node{.expected_work = 0};
    return bound_node(node);
  };
  const auto round_all = [&](std::span<const Split> roundings) {
    return std::ranges::all_of(roundings, [&](const Split& rounding) {
      const auto [lower, upper] = lp_.box();
      if (lower[rounding.column] < rounding.value && rounding.value < upper[rounding.column])
        round_column(rounding.column, rounding.value, rounding.up_first);
      return propagate();
    });
  };
  if (!solves()) return;
  std::optional<Checkpoint> checkpoint;
  std::vector<Split> unsaved;  // The roundings since then, which are made again after going back.
  while (worker_.operations < errand.until && !worker_.must_stop() &&
         worker_.arena.bytes_in_use() < worker_.arena_limit / 2) {
    list_candidates(feasibility_tolerance);
    if (worker_.candidates.empty()) {
      offer_point();
      return;
    }
    if (worker_.options.rounding) round_by_locks();
    std::vector<Split> roundings = rank_roundings(errand.dive);
    fix_by_reduced_costs();
    if (!propagate() || shrink({.expected_work = errand.until - worker_.operations})) return;

    const double affordable = 0.3 * (errand.until - worker_.operations) / errand.step_cost;
    auto batch = static_cast<std::size_t>(std::ceil(roundings.size() / std::max(1.0, affordable)));
    const double start = worker_.operations;
    if (!checkpoint || !memory_is_tight(4)) {
      checkpoint = save();  // Never released: it ends with this search.
      unsaved.clear();
    }
    for (bool flipped = false; !round_all(std::span(roundings).first(batch)) || !solves();
         batch = (batch + 2) / 3) {
      if (flipped || worker_.operations >= errand.until) return;
      restore(*checkpoint);
      if (!round_all(unsaved)) return;
      flipped = batch == 1;
      roundings.front().up_first ^= flipped;
    }
    unsaved.insert(unsaved.end(), roundings.begin(), roundings.begin() + batch);
    errand.step_cost = 0.7 * errand.step_cost + 0.3 * (worker_.operations - start);
  }
}

}  // namespace dejamip::native
