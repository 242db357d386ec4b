#include "reformulate/blocks/features.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "reformulate/blocks/arrangement.hpp"
#include "reformulate/blocks/dantzig_wolfe.hpp"

namespace dejamip::blocks {
namespace {

/// About how many items fit into the tightest resource, or into a greedy stable set.
double items_held(const Packing& packing) {
  const double items = std::reduce(packing.most.begin(), packing.most.end());
  double held = items;
  for (const auto& [weights, capacity] : packing.resources) {
    double total = 0;
    for (int j = 0; j < weights.size(); ++j)
      if (j != packing.gate) total += weights[j] * packing.most[j];
    if (total > 0) held = std::min(held, items * capacity / total);
  }
  if (packing.conflicts.empty()) return held;
  std::vector<bool> barred(packing.most.size());
  double taken = 0;
  for (int j = 0; j < barred.size(); ++j) {
    if (barred[j] || j == packing.gate) continue;
    ++taken;
    for (const int other : packing.conflicts[j]) barred[other] = true;
  }
  return std::min(held, taken);
}

}  // namespace

std::span<const Feature> model_features() {
  static constexpr auto all = std::to_array<Feature>({{"log columns", 0},
                                                      {"integer columns", 1},
                                                      {"columns in a counting row", 1},
                                                      {"columns in a counting row and another", 1},
                                                      {"counting rows of a column", -1},
                                                      {"weighted rows of a column", -1},
                                                      {"log rows per column", 0}});
  return all;
}

std::vector<float> describe_model(const Model& model) {
  std::vector<int> counting(model.column_count()), other(model.column_count());
  double counting_entries = 0, weighted_entries = 0;
  for (int i = 0; i < model.row_count(); ++i) {
    const std::span<const Entry> row = model.rows[i];
    const bool counts = row.size() > 2 && is_unit(row);
    for (const auto& [j, value] : row) {
      ++(counts ? counting : other)[j];
      counting_entries += counts;
      weighted_entries += std::abs(value) != 1;
    }
  }
  const double columns = model.column_count();
  double counted = 0, both = 0;
  for (int j = 0; j < model.column_count(); ++j) {
    counted += counting[j] > 0;
    both += counting[j] > 0 && other[j] > 0;
  }
  return as_floats({std::log2(1 + columns), share(model.integer_count(), columns), share(counted, columns),
                    share(both, columns), share(counting_entries, counted), share(weighted_entries, columns),
                    std::log2((1.0 + model.row_count()) / (1 + columns))});
}

std::span<const Feature> candidate_features() {
  static constexpr auto all = std::to_array<Feature>({{"log seconds left", 0},
                                                      {"log columns", 0},
                                                      {"log rows", 0},
                                                      {"integer columns", 1},
                                                      {"found in the graph", -1},
                                                      {"score", 1},
                                                      {"white area", 0},
                                                      {"counting master rows", 1},
                                                      {"tightened columns", 1},
                                                      {"log master rows", 0},
                                                      {"master columns", -1},
                                                      {"linking columns", -1},
                                                      {"log blocks", 0},
                                                      {"log columns of the smallest block", 0},
                                                      {"log columns of the mean block", 0},
                                                      {"log columns of the largest block", 0},
                                                      {"log rows of the mean block", 0},
                                                      {"log master rows per block", -1},
                                                      {"log blocks per group", 1},
                                                      {"columns in packings", 1},
                                                      {"columns in knapsacks", 1},
                                                      {"columns behind a gate", 0},
                                                      {"log items held by a packing", -1},
                                                      {"packings x counting x tightened", 1},
                                                      {"master entries of a column", -1}});
  return all;
}

std::vector<float> describe_candidate(const Model& model, const Candidate& candidate, double seconds) {
  const Outline outline(model, candidate.decomposition);
  const DantzigWolfe parts = reformulate(model, candidate.decomposition);
  const double columns = model.column_count(), blocks = candidate.decomposition.blocks;
  double packed = 0, knapsacks = 0, gated = 0, held = 0, entries = 0, all = 0;
  for (const Group& group : parts.groups) {
    const double size = 1.0 * group.block.column_count() * group.copies.size();
    all += size;
    entries += group.in_master.nonzeros() * group.copies.size();
    held += size * std::log2(1 + (group.packing ? items_held(*group.packing) : group.block.column_count()));
    if (!group.packing) continue;
    packed += size;
    knapsacks += group.packing->resources.empty() ? 0 : size;
    gated += group.packing->gate < 0 ? 0 : size;
  }
  const double master_rows = parts.master.row_count();
  return with_seconds(as_floats({0,
                                 std::log2(columns),
                                 std::log2(model.row_count()),
                                 model.integer_count() / columns,
                                 1.0 * (candidate.detector >= Detector::staircase),
                                 outline.score(),
                                 outline.white,
                                 outline.counting,
                                 outline.tightened,
                                 std::log2(1 + master_rows),
                                 outline.master_columns / columns,
                                 outline.linking_columns / columns,
                                 std::log2(blocks),
                                 std::log2(1 + std::ranges::min(outline.columns)),
                                 std::log2(1 + all / blocks),
                                 std::log2(1 + std::ranges::max(outline.columns)),
                                 std::log2((model.row_count() - outline.master_rows) / blocks),
                                 std::log2(1 + master_rows / blocks),
                                 std::log2(blocks / parts.groups.size()),
                                 packed / all,
                                 knapsacks / all,
                                 gated / all,
                                 held / all,
                                 packed / all * outline.counting * outline.tightened,
                                 entries / all}),
                      seconds);
}

std::vector<float> with_seconds(std::vector<float> features, double seconds) {
  features.front() = static_cast<float>(std::log2(std::clamp(seconds, 0.01, 1e6)));
  return features;
}

}  // namespace dejamip::blocks
