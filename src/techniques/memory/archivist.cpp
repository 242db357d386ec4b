#include "techniques/memory/archivist.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace dejamip::memory {
namespace {

constexpr std::size_t most_solution_values = 400'000, fewest_solutions = 3, most_solutions = 100;
constexpr std::size_t most_features = 512;
/// Past pseudocosts count for no more observations than this, so that today's can move them.
constexpr double most_observations = 4;
/// What an older part's pseudocosts weigh. The new ones come from solves that leant on them and probed
/// little.
constexpr double inherited_instances = 40;

/// The mean and the standard deviation of the values that are not NaN.
std::pair<double, double> spread(auto&& values) {
  double count = 0, mean = 0, squares = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    const double step = value - mean;
    mean += step / ++count;
    squares += step * (value - mean);
  }
  return {mean, std::sqrt(squares / std::max(count, 1.0))};
}

/// Fills each NaN, which stands for a column that an instance did not have, from the instances that had it.
/// They take turns, so that a newcomer's columns neither look idle nor agree more than they do.
void fill_gaps(std::vector<double>& solutions, std::size_t columns) {
  std::vector<double> known;
  for (std::size_t k = 0; k < columns; ++k) {
    known.clear();
    for (std::size_t at = k; at < solutions.size(); at += columns)
      if (!std::isnan(solutions[at])) known.push_back(solutions[at]);
    for (std::size_t at = k; at < solutions.size(); at += columns)
      if (std::isnan(solutions[at])) solutions[at] = known.empty() ? 0 : known[at / columns % known.size()];
  }
}

}  // namespace

void Archivist::inherit(const Archive& earlier) {
  const Model& reference = readings_->reference();
  const std::optional<Match> found = match(earlier.layout, reference);
  if (!found) return;
  const std::size_t columns = reference.column_count(), features = earlier.features.size();
  heritage_ = {
      .solutions = std::vector(earlier.instances, std::vector<double>(columns, NAN)),
      .data = std::vector(earlier.instances, std::vector<float>(3 * (columns + reference.row_count()), NAN)),
      .pseudocosts = std::vector<Pseudocost>(earlier.pseudocosts.empty() ? 0 : columns),
      .least_share = earlier.least_share > 0 ? earlier.least_share : 1};
  for (std::size_t k = 0; k < earlier.columns(); ++k) {
    const int j = found->columns[k];
    if (j == Match::absent) continue;
    for (int i = 0; i < earlier.instances; ++i) heritage_.solutions[i][j] = earlier.solution(i)[k];
    if (!earlier.pseudocosts.empty()) heritage_.pseudocosts[j] = earlier.pseudocost(k);
  }
  const std::vector<int> places = new_places(*found, reference);
  for (std::size_t f = 0; f < features; ++f) {
    const int place = places[static_cast<std::size_t>(earlier.features[f])];
    if (place == Match::absent) continue;
    heritage_.features.push_back(place);
    for (int i = 0; i < earlier.instances; ++i) heritage_.data[i][place] = earlier.datum(i, f);
  }
  std::ranges::sort(heritage_.features);
}

void Archivist::add_features(std::span<const std::vector<float>* const> data, Archive& archive) const {
  const auto spread_at = [&](std::size_t place) {
    return spread(data | std::views::transform([&](const std::vector<float>* one) { return (*one)[place]; }));
  };
  // Inherited instances can be compared with today's on their own features alone.
  std::vector<std::size_t> varying = heritage_.features;
  if (varying.empty()) {
    varying.resize(3 * (readings_->layout().column_keys.size() + readings_->layout().row_keys.size()));
    std::iota(varying.begin(), varying.end(), 0);
  }
  std::erase_if(varying, [&](std::size_t place) {
    const double deviation = spread_at(place).second;
    return deviation == 0 || !std::isfinite(deviation);
  });
  const bool only_costs = varying.empty() || varying.back() < archive.columns();
  if (only_costs) return;

  const std::size_t count = std::min(varying.size(), most_features);
  for (std::size_t f = 0; f < count; ++f) {
    const std::size_t place = varying[f * varying.size() / count];
    const auto [mean, deviation] = spread_at(place);
    archive.features.push_back(place);
    archive.mean.push_back(mean);
    archive.deviation.push_back(deviation);
  }
  for (const std::vector<float>* one : data) {
    const std::vector<double> point = archive.point(std::vector<double>(one->begin(), one->end()));
    archive.points.insert(archive.points.end(), point.begin(), point.end());
  }
}

std::vector<double> Archivist::mean_pseudocosts(Examples examples) {
  std::vector<double> table;
  const auto add = [&](std::size_t k, const Pseudocost& seen, double instances = 1) {
    table.resize(4 * readings_->layout().column_keys.size());
    for (const auto& [side, value, count] :
         {std::tuple{0, seen.down, seen.down_count}, {1, seen.up, seen.up_count}}) {
      const double weight = instances * std::min(count, most_observations);
      if (!(weight > 0 && std::abs(value) < 1e30)) continue;
      table[4 * k + 2 + side] += weight;
      table[4 * k + side] += (value - table[4 * k + side]) * weight / table[4 * k + 2 + side];
    }
  };
  for (std::size_t k = 0; k < heritage_.pseudocosts.size(); ++k)
    add(k, heritage_.pseudocosts[k], inherited_instances);
  for (const Instance* example : examples) {
    const Reading* reading = example->pseudocosts.empty() ? nullptr : readings_->read(*example);
    if (reading == nullptr) continue;
    for (std::size_t k = 0; k < reading->match.columns.size(); ++k)
      if (const int j = reading->match.columns[k]; j != Match::absent && j < example->pseudocosts.size())
        add(k, example->pseudocosts[j]);
  }
  for (std::size_t k = 0; k < table.size(); ++k)
    table[k] = static_cast<float>(k % 4 < 2 ? table[k] : std::min(table[k], most_observations));
  return table;
}

Part Archivist::fit(Examples examples, const Variant& variant) {
  Archive archive{.layout = readings_->layout(),
                  .starts = variant.starts,
                  .neighbourhood_nodes = variant.neighbourhood_nodes,
                  .least_share = heritage_.least_share};
  const std::size_t room =
      variant.starts + variant.neighbourhood_nodes == 0
          ? 0
          : std::clamp(most_solution_values / std::max<std::size_t>(archive.columns(), 1), fewest_solutions,
                       most_solutions);
  std::vector<const std::vector<float>*> data;
  for (const Instance* example : examples | std::views::reverse) {
    if (data.size() == room) break;
    const Reading* reading = example->solution.empty() ? nullptr : readings_->read(*example);
    if (reading == nullptr) continue;
    data.push_back(&reading->data);
    archive.least_share = std::min(archive.least_share, reading->share);
    for (const int j : reading->match.columns)
      archive.solutions.push_back(j == Match::absent || j >= example->solution.size() ? NAN
                                                                                      : example->solution[j]);
  }
  for (std::size_t i = 0; i < heritage_.solutions.size() && data.size() < room; ++i) {
    data.push_back(&heritage_.data[i]);
    archive.solutions.insert(archive.solutions.end(), heritage_.solutions[i].begin(),
                             heritage_.solutions[i].end());
  }
  archive.instances = data.size();
  if (data.empty()) archive.least_share = 0;
  fill_gaps(archive.solutions, archive.columns());
  add_features(data, archive);
  if (variant.pseudocosts) archive.pseudocosts = mean_pseudocosts(examples);
  return archive.to_part();
}

}  // namespace dejamip::memory
