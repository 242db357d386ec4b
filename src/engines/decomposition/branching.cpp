#include "engines/decomposition/branching.hpp"

namespace dejamip::branch_price {
namespace {

using Kind = Decision::Kind;

constexpr int trial_pivots = 6;
/// Splits above this depth shape the whole tree, so more of them are tried.
constexpr int decisive_depth = 4;

Split split_at(Kind kind, int group, int column, double value, int variable,
               const std::vector<Range>& box = {}) {
  const double below = std::floor(value);
  return {{Decision{kind, group, {column, -infinity, below}, {}, box},
           Decision{kind, group, {column, below + 1, infinity}, {}, box}},
          variable,
          value - below};
}

std::vector<Split> on_variables(const Context& context, const Mixture& mixture) {
  const Formulation& f = context.formulation;
  const std::vector<double> totals = mixture.totals(f);
  std::vector<Split> splits;
  for (int v = 0; v < f.variables(); ++v) {
    if (!f.integer[v] || !is_fractional(totals[v])) continue;
    const int g = f.group_of[v];
    const bool merged = f.copies[g] > 1;
    // Neither the objective itself nor a surplus that will be trimmed is worth a row.
    const bool surplus = f.by_variable[v].size() == 1 && f.trimmable[f.by_variable[v][0].index] &&
                         totals[v] > f.row_lower[f.by_variable[v][0].index];
    if (merged && (context.options.counts_only || surplus || (f.pattern_cost > 0 && f.cost[v] > 0))) continue;
    splits.push_back(split_at(merged ? Kind::total : Kind::bound, g, v - f.first_variable[g], totals[v], v));
  }
  return splits;
}

/// A pair qualifies if some point holds both columns and some point just one.
std::vector<Split> on_pairs(const Formulation& f, const Mixture& mixture) {
  std::map<std::array<int, 3>, double> both;
  std::vector<int> held;
  for (const auto& [column, weight] : mixture.shares) {
    if (f.copies[column->group] == 1 || column->is_ray) continue;
    held.clear();
    for (const Entry& entry : column->values)
      if (f.once[f.first_variable[column->group] + entry.index]) held.push_back(entry.index);
    for (std::size_t a = 0; a < held.size(); ++a)
      for (std::size_t b = 0; b < a; ++b) both[{column->group, held[b], held[a]}] += weight;
  }
  const std::vector<double> totals = mixture.totals(f);
  std::vector<Split> splits;
  for (const auto& [key, weight] : both) {
    const auto [g, first, second] = key;
    const double alone =
        totals[f.first_variable[g] + first] + totals[f.first_variable[g] + second] - 2 * weight;
    if (weight > 1e-6 && weight < 1 - 1e-6 && alone > 1e-6)
      splits.push_back({{Decision{Kind::pair, g, {}, {first, second, false}},
                         Decision{Kind::pair, g, {}, {first, second, true}}},
                        -1,
                        weight});
  }
  return splits;
}

/// Narrows a box around a cluster of fractional weight until some half of it has a fractional weight, as the
/// cluster alone would in the end.
std::optional<Split> on_count(std::vector<Cluster> inside, int group) {
  const auto fraction_of = [](const Cluster& cluster) { return fractionality(cluster.weight); };
  if (inside.empty() || !is_fractional(std::ranges::max_element(inside, {}, fraction_of)->weight))
    return std::nullopt;
  const Cluster target = *std::ranges::max_element(inside, {}, fraction_of);
  std::vector<Range> box;
  while (inside.size() > 1) {
    std::map<std::pair<int, double>, double>
        weight_from;  // Of the clusters with at least this value in this column.
    for (const Cluster& cluster : inside)
      for (const auto& [j, value] : cluster.integers.values)
        weight_from[{j, value > 0 ? value : value + 1}] = 0;
    std::optional<std::pair<int, double>> best;
    for (auto& [cut, weight] : weight_from) {
      std::size_t above = 0;
      for (const Cluster& cluster : inside)
        if (cluster.integers[cut.first] >= cut.second) {
          weight += cluster.weight;
          ++above;
        }
      if (above > 0 && above < inside.size() &&
          (!best || fractionality(weight) > fractionality(weight_from[*best])))
        best = cut;
    }
    const auto [j, least] = *best;
    const bool found = is_fractional(weight_from[*best]), upper_half = found || target.integers[j] >= least;
    box.push_back(upper_half ? Range{j, least, infinity} : Range{j, -infinity, least - 1});
    if (found) return split_at(Kind::count, group, -1, weight_from[*best], -1, box);
    std::erase_if(inside,
                  [&](const Cluster& cluster) { return (cluster.integers[j] >= least) != upper_half; });
  }
  return split_at(Kind::count, group, -1, target.weight, -1, box);
}

/// Ranks by pseudocosts, and tries the best few on the master.
Split best_of(Context& context, std::vector<Split> splits, const native::Pseudocosts& pseudocosts,
              int depth) {
  const auto expected = [&](const Split& split) {
    const double balance = split.fraction * (1 - split.fraction);
    if (split.variable < 0) return balance;
    const double least = 1e-3 * pseudocosts.mean_gain() + 1e-12;
    return balance * std::max(least, pseudocosts.gain(split.variable, false)) *
           std::max(least, pseudocosts.gain(split.variable, true));
  };
  std::ranges::stable_sort(splits, std::greater{}, expected);
  const std::size_t trials =
      std::min<std::size_t>(splits.size(), context.options.trials * (depth < decisive_depth ? 3 : 1));
  if (trials < 2 || splits[0].sides[0].is_row()) return std::move(splits[0]);
  const double objective = context.master.objective(), least = 1e-6 * context.master.cost_unit();
  // With no new columns a trial overstates the rise, most of all where it finds no solution.
  const double most =
      std::min(2 * (context.cutoff() - objective), 0.1 * std::abs(objective) + context.master.cost_unit());
  std::size_t best = 0;
  double best_score = 0;
  for (std::size_t k = 0; k < trials; ++k) {
    if (splits[k].sides[0].is_row()) continue;
    double score = 1;
    for (const Decision& side : splits[k].sides)
      score *= std::max(least, std::min(most, context.master.trial(side, trial_pivots)));
    if (score > best_score) {
      best_score = score;
      best = k;
    }
  }
  return std::move(splits[best]);
}

}  // namespace

std::optional<Split> choose_split(Context& context, const Mixture& mixture,
                                  const native::Pseudocosts& pseudocosts, int depth) {
  const Formulation& f = context.formulation;
  std::vector<Split> splits = on_variables(context, mixture);
  if (splits.empty() && !context.options.counts_only) splits = on_pairs(f, mixture);
  context.other_operations += 3.0 * f.variables() + 300.0 * splits.size();
  if (!splits.empty()) return best_of(context, std::move(splits), pseudocosts, depth);
  for (int g = 0; g < f.groups; ++g)
    if (f.copies[g] > 1)
      if (std::optional<Split> split = on_count(clusters_of(f, mixture, g), g)) return split;
  return std::nullopt;
}

}  // namespace dejamip::branch_price
