#include "reformulate/blocks/row_classes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <unordered_map>

#include "reformulate/blocks/arrangement.hpp"

namespace dejamip::blocks {
namespace {

constexpr std::array forms{"equation",  "inequality", "flow equation", "flow inequality",
                           "partition", "cover",      "packing",       "range"};
constexpr std::array contents{"integer", "continuous", "mixed"};
constexpr std::size_t kinds = forms.size() * contents.size(), longest_stem = 24;

/// Counts through `forms`, then `contents`.
std::size_t kind_of(const Model& model, int i) {
  const std::span<const Entry> row = model.rows[i];
  const bool equation = model.row_lower[i] == model.row_upper[i];
  const bool below = model.row_lower[i] > -infinity, above = model.row_upper[i] < infinity;
  std::size_t integers = 0, units = 0;
  for (const auto& [j, value] : row) {
    integers += model.is_integer(j);
    units += std::abs(value) == 1;
  }
  std::size_t form = (units == row.size() ? 2 : 0) + !equation;
  if (is_unit(row)) form = equation ? 4 : below == (row.front().value > 0) ? 5 : 6;
  if (!equation && below == above) form = 7;
  return form + forms.size() * (integers == row.size() ? 0 : integers == 0 ? 1 : 2);
}

std::string kind_name(std::size_t kind) {
  return fmt::format("{} {}", contents[kind / forms.size()], forms[kind % forms.size()]);
}

/// The first letters and underscores, which in most modelling languages are the name of the constraint.
std::string_view stem_of(std::string_view name) {
  const auto end = std::ranges::find_if_not(
      name, [](char c) { return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); });
  return std::string_view(name.begin(), end).substr(0, longest_stem);
}

template <class KeyOf, class NameOf>
RowClasses classify(const Model& model, std::string by, const KeyOf& key_of, const NameOf& name_of) {
  using Key = decltype(key_of(0));
  struct Tally {
    Key key;
    std::size_t nonzeros = 0;
  };
  RowClasses classes{.by = std::move(by), .class_of_row = std::vector<int>(model.row_count())};
  std::unordered_map<Key, int> numbers;
  std::vector<Tally> tallies;
  for (int i = 0; i < model.row_count(); ++i) {
    const auto [place, is_new] = numbers.try_emplace(key_of(i), tallies.size());
    if (is_new) tallies.push_back({place->first});
    tallies[classes.class_of_row[i] = place->second].nonzeros += model.rows[i].size();
  }
  std::ranges::sort(tallies, std::greater{},
                    [](const Tally& tally) { return std::pair(tally.nonzeros, tally.key); });
  std::map<std::string, std::vector<int>> members;
  for (std::size_t k = 0; k < tallies.size(); ++k) {
    const bool named = tallies.size() <= RowClasses::most || k + 1 < RowClasses::most;
    members[named ? name_of(tallies[k].key) : "other"].push_back(numbers[tallies[k].key]);
  }
  std::vector<int> place(tallies.size());
  for (const auto& [name, lumped] : members) {
    for (const int number : lumped) place[number] = static_cast<int>(classes.names.size());
    classes.names.push_back(name);
  }
  for (int& each : classes.class_of_row) each = place[each];
  return classes;
}

}  // namespace

std::vector<RowClasses> classify_rows(const Model& model) {
  std::vector<std::size_t> kind(model.row_count());
  for (int i = 0; i < model.row_count(); ++i) kind[i] = kind_of(model, i);
  std::vector<RowClasses> all;
  all.push_back(classify(
      model, "kind", [&](int i) { return 2 * kind[i] + (model.rows[i].size() <= 2); },
      [](std::size_t key) { return (key % 2 == 1 ? "short " : "") + kind_name(key / 2); }));
  all.push_back(classify(
      model, "length", [&](int i) { return kind[i] + kinds * model.rows[i].size(); },
      [](std::size_t key) { return fmt::format("{} of {}", kind_name(key % kinds), key / kinds); }));
  if (!model.row_names.empty())
    all.push_back(classify(
        model, "name", [&](int i) { return stem_of(model.row_names[i]); },
        [](std::string_view stem) { return fmt::format("{}*", stem); }));
  return all;
}

}  // namespace dejamip::blocks
