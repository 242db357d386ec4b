#include "solve/family.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace dejamip {
namespace {

/// The mean size of the numbers that are neither zero nor meant as infinity.
class Level {
 public:
  void add(double value) {
    if (value == 0 || !(std::abs(value) < 1e20)) return;
    sum_ += std::abs(value);
    ++count_;
  }
  [[nodiscard]] double mean() const { return sum_ / std::max(count_, 1.0); }

 private:
  double sum_ = 0, count_ = 0;
};

struct Census {
  double columns = 0, continuous = 0, general = 0;
  double rows = 0, equations = 0, covering = 0, packing = 0, pairs = 0;
  double nonzeros = 0, units = 0, smallest = infinity, largest = 0;
  bool plain = true;
  Level costs, bounds, equation_sides, lower_sides, upper_sides, entries;
};

Census take_census(const Model& model) {
  Census census{.columns = std::max(1.0, static_cast<double>(model.column_count())),
                .rows = std::max(1.0, static_cast<double>(model.row_count())),
                .nonzeros = std::max(1.0, static_cast<double>(model.rows.nonzeros())),
                .plain = model.is_plain()};
  for (int j = 0; j < model.column_count(); ++j) {
    census.continuous += !model.is_integer(j);
    census.general += model.is_integer(j) && !model.is_binary(j);
    census.costs.add(model.cost[j]);
    if (model.is_binary(j)) continue;
    census.bounds.add(model.lower[j]);
    census.bounds.add(model.upper[j]);
  }
  for (int i = 0; i < model.row_count(); ++i) {
    bool positive = false, negative = false;
    for (const Entry& entry : model.rows[i]) {
      (entry.value > 0 ? positive : negative) = true;
      const double size = std::abs(entry.value);
      census.units += size == 1;
      census.entries.add(size);
      census.smallest = std::min(census.smallest, size);
      census.largest = std::max(census.largest, size);
    }
    census.pairs += model.rows[i].size() == 2;
    const bool has_lower = model.row_lower[i] > -infinity, has_upper = model.row_upper[i] < infinity;
    const bool equation = model.row_lower[i] == model.row_upper[i];
    census.equations += equation;
    (equation ? census.equation_sides : census.lower_sides).add(model.row_lower[i]);
    if (!equation) census.upper_sides.add(model.row_upper[i]);
    // A row counts the same when it is written with every sign reversed.
    if (has_lower != has_upper && positive != negative)
      ++(has_lower == positive ? census.covering : census.packing);
  }
  return census;
}

/// A share may lie `slack` outside the family's range, and any other number a factor of `slack`.
struct Feature {
  const char* name;
  enum { share, ratio } scale;
  double slack;
  double (*of)(const Census&);
};

constexpr std::array<Feature, 13> features{{
    {"share of covering rows", Feature::share, 0.2, [](const Census& c) { return c.covering / c.rows; }},
    {"share of packing rows", Feature::share, 0.2, [](const Census& c) { return c.packing / c.rows; }},
    {"share of equations", Feature::share, 0.3, [](const Census& c) { return c.equations / c.rows; }},
    {"share of rows with two entries", Feature::share, 0.4, [](const Census& c) { return c.pairs / c.rows; }},
    {"share of continuous columns", Feature::share, 0.3,
     [](const Census& c) { return c.continuous / c.columns; }},
    {"share of general integers", Feature::share, 0.5, [](const Census& c) { return c.general / c.columns; }},
    {"share of unit entries", Feature::share, 0.35, [](const Census& c) { return c.units / c.nonzeros; }},
    {"use of special constraints", Feature::share, 0.5, [](const Census& c) { return c.plain ? 0.0 : 1.0; }},
    {"number of columns", Feature::ratio, 30, [](const Census& c) { return c.columns; }},
    {"number of rows per column", Feature::ratio, 6, [](const Census& c) { return c.rows / c.columns; }},
    {"number of entries per row", Feature::ratio, 8, [](const Census& c) { return c.nonzeros / c.rows; }},
    {"number of entries per column", Feature::ratio, 8,
     [](const Census& c) { return c.nonzeros / c.columns; }},
    {"ratio of largest to smallest entry", Feature::ratio, 1e4,
     [](const Census& c) { return std::clamp(c.largest / c.smallest, 1.0, 1e12); }},
}};

/// A number that is never negative, and whose drift is worth a warning.
struct Gauge {
  const char* name;
  double (*of)(const Census&);
};

constexpr std::array<Gauge, 8> gauges{{
    {"number of columns", [](const Census& c) { return c.columns; }},
    {"number of rows", [](const Census& c) { return c.rows; }},
    {"mean right-hand side of an equation", [](const Census& c) { return c.equation_sides.mean(); }},
    {"mean right-hand side of a >= row", [](const Census& c) { return c.lower_sides.mean(); }},
    {"mean right-hand side of a <= row", [](const Census& c) { return c.upper_sides.mean(); }},
    {"mean cost", [](const Census& c) { return c.costs.mean(); }},
    {"mean bound", [](const Census& c) { return c.bounds.mean(); }},
    {"mean coefficient", [](const Census& c) { return c.entries.mean(); }},
}};

constexpr const char* instance_count = "instances";
/// No change by a smaller factor is drift, however steady training was.
constexpr double least_drift = 1.15;

using Span = std::optional<std::pair<double, double>>;

Span range_of(const Part& family, const std::string& name) {
  const auto found = family.tensors.find(name);
  if (found == family.tensors.end() || found->second.values.size() != 2) return std::nullopt;
  return std::pair{found->second.values[0], found->second.values[1]};
}

void widen(Part& family, const std::string& name, double low, double high) {
  const auto [least, most] = range_of(family, name).value_or(std::pair{low, high});
  family.tensors[name] = {{2}, {std::min(least, low), std::max(most, high)}};
}

double count_of(const Part& family) {
  const auto found = family.tensors.find(instance_count);
  return found == family.tensors.end() || found->second.values.empty() ? 0 : found->second.values[0];
}

std::string comparison(const char* name, double value, double low, double high, int digits) {
  return fmt::format("its {} is {:.{}g}, against {:.{}g}{}", name, value, digits, low, digits,
                     low < high ? fmt::format(" to {:.{}g}", high, digits) : "");
}

}  // namespace

Summary summarize(const Model& model) {
  const Census census = take_census(model);
  Summary summary;
  for (const Feature& feature : features) summary[feature.name] = feature.of(census);
  for (const Gauge& gauge : gauges) summary[gauge.name] = gauge.of(census);
  return summary;
}

Part describe_family(std::span<const Summary> instances) {
  Part family{.name = "family"};
  for (const Summary& summary : instances)
    for (const auto& [name, value] : summary) widen(family, name, value, value);
  family.tensors[instance_count] = {{1}, {1.0 * instances.size()}};
  return family;
}

Part describe_typical(std::span<const Summary> instances) {
  if (instances.empty()) return {};
  Summary typical;
  std::vector<double> values(instances.size());
  for (const Feature& feature : features) {
    std::ranges::transform(instances, values.begin(),
                           [&](const Summary& one) { return one.at(feature.name); });
    std::ranges::sort(values);
    typical[feature.name] = values[values.size() / 2];
  }
  return describe_family({&typical, 1});
}

std::optional<std::string> family_mismatch(const Part& family, const Model& model) {
  return family.tensors.empty() ? std::nullopt : family_mismatch(family, summarize(model));
}

std::optional<std::string> family_mismatch(const Part& family, const Summary& summary) {
  for (const Feature& feature : features) {
    const Span range = range_of(family, feature.name);
    if (!range) continue;
    const auto [low, high] = *range;
    const double value = summary.at(feature.name);
    const bool near = feature.scale == Feature::share
                          ? value >= low - feature.slack && value <= high + feature.slack
                          : value >= low / feature.slack && value <= high * feature.slack;
    if (!near) return comparison(feature.name, value, low, high, 3);
  }
  return std::nullopt;
}

std::optional<std::string> family_drift(const Part& family, const Model& model) {
  return count_of(family) == 0 ? std::nullopt : family_drift(family, summarize(model));
}

std::optional<std::string> family_drift(const Part& family, const Summary& summary) {
  const double count = count_of(family);
  if (!(count > 2)) return std::nullopt;
  // By this many times its own width, a range of normal samples misses about one fresh sample in a thousand.
  const double widths = std::max(0.75, 8 / (count - 2));
  for (const Gauge& gauge : gauges) {
    const Span range = range_of(family, gauge.name);
    // A level that was zero in some instances has no scale to judge by.
    if (!range || !(range->first > 0)) continue;
    const auto [low, high] = *range;
    const double value = summary.at(gauge.name), slack = std::max(least_drift, std::pow(high / low, widths));
    if (value < low / slack || value > high * slack) return comparison(gauge.name, value, low, high, 6);
  }
  return std::nullopt;
}

Part merge_families(const Part& earlier, const Part& later) {
  Part merged = later;
  for (const auto& [name, tensor] : earlier.tensors)
    if (const Span range = range_of(earlier, name)) widen(merged, name, range->first, range->second);
  merged.tensors[instance_count] = {{1}, {count_of(earlier) + count_of(later)}};
  return merged;
}

}  // namespace dejamip
