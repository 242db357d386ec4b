#include "solve/family.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace dejamip {
namespace {

struct Census {
  double columns = 0, continuous = 0, general = 0;
  double rows = 0, equations = 0, covering = 0, packing = 0, pairs = 0;
  double nonzeros = 0, units = 0, smallest = infinity, largest = 0;
  bool plain = true;
};

Census take_census(const Model& model) {
  Census census{.columns = std::max(1.0, static_cast<double>(model.column_count())),
                .rows = std::max(1.0, static_cast<double>(model.row_count())),
                .nonzeros = std::max(1.0, static_cast<double>(model.rows.nonzeros())),
                .plain = model.is_plain()};
  for (int j = 0; j < model.column_count(); ++j) {
    census.continuous += !model.is_integer(j);
    census.general += model.is_integer(j) && !model.is_binary(j);
  }
  for (int i = 0; i < model.row_count(); ++i) {
    bool positive = false, negative = false;
    for (const Entry& entry : model.rows[i]) {
      (entry.value > 0 ? positive : negative) = true;
      const double size = std::abs(entry.value);
      census.units += size == 1;
      census.smallest = std::min(census.smallest, size);
      census.largest = std::max(census.largest, size);
    }
    census.pairs += model.rows[i].size() == 2;
    const bool has_lower = model.row_lower[i] > -infinity, has_upper = model.row_upper[i] < infinity;
    census.equations += model.row_lower[i] == model.row_upper[i];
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

}  // namespace

Summary summarize(const Model& model) {
  const Census census = take_census(model);
  Summary summary;
  for (const Feature& feature : features) summary[feature.name] = feature.of(census);
  return summary;
}

Part describe_family(std::span<const Summary> instances) {
  Part family{.name = "family"};
  for (const Summary& summary : instances)
    for (const auto& [name, value] : summary) {
      auto& range = family.tensors.try_emplace(name, Tensor{{2}, {value, value}}).first->second.values;
      range = {std::min(range[0], value), std::max(range[1], value)};
    }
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
    const auto range = family.tensors.find(feature.name);
    if (range == family.tensors.end() || range->second.values.size() != 2) continue;
    const double low = range->second.values[0], high = range->second.values[1],
                 value = summary.at(feature.name);
    const bool near = feature.scale == Feature::share
                          ? value >= low - feature.slack && value <= high + feature.slack
                          : value >= low / feature.slack && value <= high * feature.slack;
    if (!near)
      return fmt::format("its {} is {:.3g}, against {:.3g}{}", feature.name, value, low,
                         low < high ? fmt::format(" to {:.3g}", high) : "");
  }
  return std::nullopt;
}

}  // namespace dejamip
