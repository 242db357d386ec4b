#include "lookalike/variation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "features/layout.hpp"
#include "io/io.hpp"

namespace dejamip::lookalike {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_instances = 50;
constexpr double least_shared_nonzeros = 0.6;
constexpr std::array of_columns{&Model::cost, &Model::lower, &Model::upper};
constexpr std::array of_rows{&Model::row_lower, &Model::row_upper};

/// The numbers of `other` in the places of `newest`. Throws InputError with the reason why it has none.
std::vector<double> aligned_numbers(const Model& newest, const Layout& layout, const Model& other) {
  const std::optional<Match> found = match(layout, other);
  if (!found)
    throw InputError(fmt::format("its {} columns match the {} of the newest neither by name nor by position",
                                 other.column_count(), newest.column_count()));
  if (other.maximize != newest.maximize) throw InputError("its objective has the other sense");
  std::vector<double> numbers = numbers_of(newest);
  auto place = numbers.begin();
  const auto copy = [&](const std::vector<double>& values, const std::vector<int>& indices) {
    for (const int k : indices) {
      if (k != Match::absent) *place = values[k];
      ++place;
    }
  };
  for (const auto member : of_columns) copy(other.*member, found->columns);
  for (const auto member : of_rows) copy(other.*member, found->rows);

  double shared = 0;
  std::vector<double> dense(other.column_count());
  for (int i = 0; i < newest.row_count(); ++i) {
    const auto row = found->rows[i] == Match::absent ? std::span<const Entry>{} : other.rows[found->rows[i]];
    for (const auto& [j, value] : row) dense[j] = value;
    for (const Entry& entry : newest.rows[i]) {
      if (const int j = found->columns[entry.index]; j != Match::absent && dense[j] != 0) {
        *place = dense[j];
        ++shared;
      }
      ++place;
    }
    for (const Entry& entry : row) dense[entry.index] = 0;
  }
  *place = other.offset;
  if (const double most = std::max(newest.rows.nonzeros(), other.rows.nonzeros());
      shared < least_shared_nonzeros * most)
    throw InputError(
        fmt::format("only {:.0f}% of its nonzeros are where the newest has them", 100 * shared / most));
  return numbers;
}

/// Places whose values are equal, or opposite, in every instance become one quantity.
std::vector<Quantity> quantities_of(std::span<const double> newest,
                                    std::span<const std::vector<Entry>> differences) {
  std::map<int, std::vector<double>> by_place;
  for (std::size_t k = 0; k < differences.size(); ++k)
    for (const auto& [place, value] : differences[k])
      by_place.try_emplace(place, differences.size(), newest[place]).first->second[k] = value;
  std::map<std::vector<double>, std::vector<Entry>> by_values;
  for (auto& [place, values] : by_place) {
    const double sign = *std::ranges::find_if(values, [](double value) { return value != 0; }) > 0 ? 1 : -1;
    for (double& value : values) value = sign * value + 0.0;
    by_values[std::move(values)].push_back({place, sign});
  }
  std::vector<Quantity> quantities;
  quantities.reserve(by_values.size());
  for (auto& [values, places] : by_values) quantities.push_back({values, std::move(places)});
  return quantities;
}

}  // namespace

std::vector<double> numbers_of(const Model& model) {
  std::vector<double> numbers;
  for (const auto member : of_columns) std::ranges::copy(model.*member, std::back_inserter(numbers));
  for (const auto member : of_rows) std::ranges::copy(model.*member, std::back_inserter(numbers));
  for (int i = 0; i < model.row_count(); ++i)
    for (const Entry& entry : model.rows[i]) numbers.push_back(entry.value);
  numbers.push_back(model.offset);
  return numbers;
}

Model with_numbers(Model model, std::span<const double> numbers) {
  auto next = numbers.begin();
  for (const auto member : of_columns)
    for (double& value : model.*member) value = *next++;
  for (const auto member : of_rows)
    for (double& value : model.*member) value = *next++;
  SparseMatrix rows;
  std::vector<Entry> row;
  for (int i = 0; i < model.row_count(); ++i) {
    row.clear();
    for (const Entry& entry : model.rows[i]) row.push_back({entry.index, *next++});
    rows.append(row);
  }
  model.rows = std::move(rows);
  model.offset = *next;
  return model;
}

Variation Variation::among(std::span<const fs::path> files, const Log& log) {
  if (files.size() < 2) throw InputError("it takes two or more real instances to see what varies");
  files = files.last(std::min(files.size(), most_instances));
  Variation variation{read_model(files.back()), {files.back()}};
  const Layout layout = Layout::of(variation.newest);
  const std::vector<double> newest = numbers_of(variation.newest);
  std::vector<std::vector<Entry>> differences(1);
  std::vector<std::string> strangers;
  for (const fs::path& file : files | std::views::reverse | std::views::drop(1)) {
    const Model model = read_model(file);
    try {
      const std::vector<double> numbers = aligned_numbers(variation.newest, layout, model);
      std::vector<Entry>& different = differences.emplace_back();
      for (int place = 0; place < std::ssize(numbers); ++place)
        if (numbers[place] != newest[place]) different.push_back({place, numbers[place]});
      variation.files.push_back(file);
    } catch (const InputError& error) {
      strangers.push_back(fmt::format("{}: {}", file.string(), error.what()));
    }
  }
  if (2 * strangers.size() >= files.size())
    throw InputError(
        fmt::format("the instances do not share one structure, so they cannot be mixed. Unlike the "
                    "newest, {}: {} of {}, such as {}",
                    files.back().string(), strangers.size(), files.size(), strangers.front()));
  for (const std::string& stranger : strangers) log("warning: leaving out " + stranger);
  variation.quantities = quantities_of(newest, differences);
  if (variation.quantities.empty())
    throw InputError("no cost, bound, side or coefficient differs between the instances");
  return variation;
}

}  // namespace dejamip::lookalike
