#include "features/branching.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

namespace dejamip {
namespace {

constexpr float smallest = 1e-20F, largest = 1e20F;
/// Features in these ranges are sizes.
constexpr int lean_sizes = 8, row_sizes = CandidateFeatures::all - CandidateFeatures::lean;

/// Within 0.09 of log2(x), and always finite: it reads a float's bits as a fixed-point number.
float rough_log(float x) { return static_cast<float>(std::bit_cast<std::int32_t>(x)) * 0x1p-23F - 127; }

/// The value of a candidate is never so large that this loses its fraction.
float fraction_of(const BranchCandidate& candidate) {
  const double rest = candidate.value - static_cast<double>(static_cast<std::int64_t>(candidate.value));
  return static_cast<float>(rest < 0 ? rest + 1 : rest);
}

/// Replaces Count features from `first` on by their logarithms, less the mean over the rows.
template <int Count>
void centre_logarithms(nn::Matrix& features, int first) {
  std::array<float, Count> means{};
  const float share = 1.0F / features.rows;
  for (int k = 0; k < features.rows; ++k) {
    float* sizes = &features(k, first);
    for (int f = 0; f < Count; ++f) means[f] += share * (sizes[f] = rough_log(sizes[f]));
  }
  for (int k = 0; k < features.rows; ++k) {
    float* sizes = &features(k, first);
    for (int f = 0; f < Count; ++f) sizes[f] -= means[f];
  }
}

}  // namespace

nn::Graph graph_of(const NodeLp& lp) {
  const Model& model = lp.model;
  nn::Graph graph = graph_of(model, lp.relaxation, node_column_features - own_column_features,
                             node_row_features - own_row_features);
  for (int j = 0; j < model.column_count(); ++j) {
    const auto& [number, basic, age, incumbent, mean_solution] = lp.columns[j];
    const double x = lp.relaxation.x[j];
    std::ranges::copy(
        std::array<double, 5>{1.0 * basic, age, model.is_integer(j) ? x - std::floor(x + 1e-6) : 0,
                              level(model, j, incumbent), level(model, j, mean_solution)},
        &graph.columns(j, own_column_features));
  }
  for (int i = 0; i < model.row_count(); ++i) graph.rows(i, own_row_features) = lp.row_ages[i];
  return graph;
}

BothWays<float> expected_gains(const BranchCandidate& candidate) {
  const float fraction = fraction_of(candidate);
  return {fraction * std::min(largest, candidate.pseudocost[0]),
          (1 - fraction) * std::min(largest, candidate.pseudocost[1])};
}

float typical_gain(std::span<const BranchCandidate> candidates) {
  float sum = 0;
  for (const BranchCandidate& candidate : candidates) {
    const auto [down, up] = expected_gains(candidate);
    sum += down + up;
  }
  return std::max(smallest, sum / (2.0F * candidates.size()));
}

CandidateFeatures::CandidateFeatures(const NodeLp& root) {
  const Model& model = root.model;
  std::vector<Constants> columns(model.column_count());
  for (int i = 0; i < model.row_count(); ++i) {
    double size = 0;
    for (const Entry& entry : model.rows[i]) size += std::abs(entry.value);
    const int sense = std::isfinite(model.row_upper[i]) - std::isfinite(model.row_lower[i]);
    for (const auto& [j, value] : model.rows[i]) {
      ++columns[j].degree;
      columns[j].weight += static_cast<float>(std::abs(value) / size * model.rows[i].size());
      columns[j].lock_balance += static_cast<float>(value > 0 ? sense : -sense);
    }
  }
  const double unit = typical_cost(model);
  std::vector<Constants> numbered(root.columns.back().number + 1);
  for (int j = 0; j < model.column_count(); ++j) {
    Constants& column = numbered.at(root.columns[j].number) = columns[j];
    column.place = j;
    column.cost = static_cast<float>(0.01 + std::min<double>(largest, std::abs(model.cost[j]) / unit));
    column.value = static_cast<float>(root.relaxation.x[j]);
    column.reduced_cost = tamed(root.relaxation.reduced_costs[j] / unit);
    column.signed_cost = tamed(model.cost[j] / unit);
    column.binary = model.is_binary(j);
    column.position = static_cast<float>(root.columns[j].number) / numbered.size();
    column.lock_balance /= column.degree;
  }
  constants_ = std::make_shared<std::vector<Constants>>(std::move(numbered));
}

const nn::Matrix& CandidateFeatures::describe(BranchNode& node, int count) {
  const std::span<const BranchCandidate> candidates = node.candidates();
  features_.rows = static_cast<int>(candidates.size());
  features_.columns = count;
  features_.values.resize(candidates.size() * count);
  root_columns_.resize(candidates.size());
  const float unit = typical_gain(candidates), per_unit = 1 / unit;
  const auto room = static_cast<float>(std::clamp((node.cutoff - node.objective) * per_unit, 0.01, 1000.0));
  const float per_room = 1 / room, log_room = rough_log(room), log_depth = rough_log(1.0F + node.depth);
  static constexpr Constants unknown;
  for (int k = 0; k < features_.rows; ++k) {
    const BranchCandidate& candidate = candidates[k];
    const Constants& root = candidate.column < constants_->size() ? (*constants_)[candidate.column] : unknown;
    root_columns_[k] = root.place;
    const float fraction = fraction_of(candidate), floor = static_cast<float>(candidate.value) - fraction;
    const auto [down, up] = expected_gains(candidate);
    const std::array<float, lean> values{
        0.01F + down * per_unit,
        0.01F + up * per_unit,
        1 + candidate.observations[0],
        1 + candidate.observations[1],
        std::abs(candidate.edge_weight),
        root.cost,
        root.degree,
        root.weight,
        fraction,
        rough_log(0.001F + fraction),
        rough_log(1.001F - fraction),
        candidate.dead_ends[0],
        candidate.dead_ends[1],
        std::min(1.0F, down * per_unit * per_room),
        std::min(1.0F, up * per_unit * per_room),
        log_room,
        log_depth,
        1.0F * (candidate.incumbent > floor + 0.5F) - (candidate.incumbent < floor + 0.5F),
        std::clamp(root.value - floor, -1.0F, 2.0F),
        root.reduced_cost,
        root.signed_cost,
        root.binary,
        root.position,
        root.lock_balance};
    std::ranges::copy(values, &features_(k, 0));
  }
  centre_logarithms<lean_sizes>(features_, 0);
  operations_ = 50 + 25.0 * features_.rows;
  if (count == all) add_rows(node, candidates, unit);
  return features_;
}

/// One round of hand-made messages, from the candidates to their rows and back. A row's entries are measured
/// by their mean among the candidates, so its scale does not matter.
void CandidateFeatures::add_rows(const BranchNode& node, std::span<const BranchCandidate> candidates,
                                 float unit) {
  messages_.resize(std::max<std::size_t>(messages_.size(), node.row_count()));
  touched_.resize(messages_.size() + 1);
  std::size_t touched = 0;
  for (const BranchCandidate& candidate : candidates) {
    const float fraction = fraction_of(candidate), fractionality = std::min(fraction, 1 - fraction);
    for (const auto& [i, value] : candidate.entries) {
      Quad& sums = messages_[i].sums;
      touched_[touched] = i;
      touched += sums[0] == 0;
      sums += Quad{1, 0, 0, 0} + std::abs(static_cast<float>(value)) * Quad{0, 1, fractionality, 0};
    }
    operations_ += 2.5 * candidate.entries.size();
  }
  for (const int i : std::span(touched_).first(touched)) {
    Message& message = messages_[i];
    const Quad sums = std::exchange(message.sums, Quad{});
    const RowState row = node.row(i);
    const float count = sums[0], per_entry = count / (sums[1] + smallest);
    const float slack = per_entry * static_cast<float>(std::min(row.to_lower, row.to_upper));
    const float price = static_cast<float>(std::abs(row.dual)) / unit, tight = slack < 1e-5F ? per_entry : 0;
    message.side = (row.dual != 0 ? row.dual < 0 : row.to_upper < row.to_lower) ? 1 : -1;
    message.pushed = Quad{tight, price, price / count, per_entry / (1 + 4 * std::abs(slack)) - tight};
    message.shared =
        Quad{price * price / per_entry, price * sums[2] * per_entry, tight * count, per_entry / count};
  }
  operations_ += 8.0 * touched;
  for (int k = 0; k < features_.rows; ++k) {
    constexpr Quad least{0.05F, 0.05F, 0.05F, 0.05F};
    Quad down = least, up = least, shared = least;
    for (const auto& [i, value] : candidates[k].entries) {
      const Message& message = messages_[i];
      const float along = message.side * static_cast<float>(value), size = std::abs(along);
      down += 0.5F * (size - along) * message.pushed;
      up += 0.5F * (size + along) * message.pushed;
      shared += size * message.shared;
    }
    std::ranges::copy(std::bit_cast<std::array<float, row_sizes>>(std::array{down, up, shared}),
                      &features_(k, lean));
  }
  centre_logarithms<row_sizes>(features_, lean);
}

}  // namespace dejamip
