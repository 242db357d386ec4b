#include "techniques/memory/archivist.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "io/io.hpp"

namespace dejamip::memory {
namespace {

constexpr std::size_t most_solution_values = 400'000, fewest_solutions = 3, most_solutions = 100;
constexpr std::size_t most_features = 512;
/// Past pseudocosts count for no more observations than this, so that today's can move them.
constexpr double most_observations = 4;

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

}  // namespace

const Archivist::Reading* Archivist::read(const Instance& example) {
  const auto [entry, fresh] = readings_.try_emplace(example.file);
  if (fresh) {
    try {
      const Model model = read_model(example.file);
      if (const std::optional<Match> found = match(layout_, model)) {
        const std::vector<double> data = data_of(model, *found);
        entry->second = Reading{found->columns, {data.begin(), data.end()}};
      }
    } catch (const InputError&) {
      return nullptr;  // The file has gone since it was screened; the other examples will do.
    }
  }
  return entry->second ? &*entry->second : nullptr;
}

void Archivist::add_features(std::span<const Reading* const> readings, Archive& archive) const {
  const auto spread_at = [&](std::size_t place) {
    return spread(readings |
                  std::views::transform([&](const Reading* reading) { return reading->data[place]; }));
  };
  std::vector<std::size_t> varying;
  for (std::size_t place = 0; place < 3 * (layout_.column_keys.size() + layout_.row_keys.size()); ++place)
    if (const double deviation = spread_at(place).second; deviation > 0 && std::isfinite(deviation))
      varying.push_back(place);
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
  for (const Reading* reading : readings) {
    const std::vector<double> point =
        archive.point(std::vector<double>(reading->data.begin(), reading->data.end()));
    archive.points.insert(archive.points.end(), point.begin(), point.end());
  }
}

std::vector<double> Archivist::mean_pseudocosts(Examples examples) {
  std::vector<double> table;
  for (const Instance* example : examples) {
    const Reading* reading = example->pseudocosts.empty() ? nullptr : read(*example);
    if (reading == nullptr) continue;
    table.resize(4 * reading->columns.size());
    for (std::size_t k = 0; k < reading->columns.size(); ++k) {
      const int j = reading->columns[k];
      if (j == Match::absent || j >= example->pseudocosts.size()) continue;
      const auto add = [&](std::size_t side, double value, double count) {
        const double weight = std::min(count, most_observations);
        if (!(weight > 0 && std::abs(value) < 1e30)) return;
        table[4 * k + 2 + side] += weight;
        table[4 * k + side] += (value - table[4 * k + side]) * weight / table[4 * k + 2 + side];
      };
      add(0, example->pseudocosts[j].down, example->pseudocosts[j].down_count);
      add(1, example->pseudocosts[j].up, example->pseudocosts[j].up_count);
    }
  }
  for (std::size_t k = 0; k < table.size(); ++k)
    table[k] = static_cast<float>(k % 4 < 2 ? table[k] : std::min(table[k], most_observations));
  return table;
}

Part Archivist::fit(Examples examples, const Variant& variant) {
  Archive archive{
      .layout = layout_, .starts = variant.starts, .neighbourhood_nodes = variant.neighbourhood_nodes};
  const std::size_t room = std::clamp(most_solution_values / std::max<std::size_t>(archive.columns(), 1),
                                      fewest_solutions, most_solutions);
  std::vector<const Reading*> readings;
  for (const Instance* example : examples | std::views::reverse) {
    if (readings.size() == room || variant.starts + variant.neighbourhood_nodes == 0) break;
    const Reading* reading = example->solution.empty() ? nullptr : read(*example);
    if (reading == nullptr) continue;
    readings.push_back(reading);
    for (const int j : reading->columns)
      archive.solutions.push_back(j == Match::absent || j >= example->solution.size() ? 0
                                                                                      : example->solution[j]);
  }
  archive.instances = readings.size();
  add_features(readings, archive);
  if (variant.pseudocosts) archive.pseudocosts = mean_pseudocosts(examples);
  return archive.to_part();
}

}  // namespace dejamip::memory
