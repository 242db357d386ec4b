#include "features/numbered_names.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <unordered_map>

#include "features/dates.hpp"
#include "policy/hash.hpp"

namespace dejamip {
namespace {

std::uint64_t scrambled(std::uint64_t number) { return XXH3_64bits(&number, sizeof number); }

bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

class Reader {
 public:
  Reader(std::span<const std::string> names, bool month_first) : month_first_(month_first) {
    read.sums.reserve(names.size());
    read.values.reserve(3 * names.size());
    for (const std::string& name : names) add(name);
  }

  /// Less is better: the right order of day and month reads more dates, and finds them closer together.
  [[nodiscard]] std::pair<int, std::int64_t> implausibility() const {
    std::pair<int, std::int64_t> score;
    for (const NumberedNames::Field& field : read.fields)
      if (field.is_date) score = {score.first - field.count, score.second + field.last - field.first};
    return score;
  }

  NumberedNames read;
  bool depends_on_order = false;

 private:
  void add(std::string_view name) {
    const std::uint64_t word = hash_of({name.begin(), std::ranges::find_if_not(name, is_letter)});
    std::uint64_t sum = 0;
    text_.resize(name.size());
    std::size_t length = 0, dates = 0, counters = 0;
    for (std::size_t at = 0; at < name.size(); ++length) {
      if (!is_digit(name[at])) {
        text_[length] = name[at++];
        continue;
      }
      const Numeral numeral = read_numeral(name.substr(at), month_first_);
      at += numeral.length;
      text_[length] = static_cast<char>(numeral.kind);
      depends_on_order |= numeral.depends_on_order;
      const bool is_date = numeral.kind == Numeral::Kind::date;
      const int f = field_index((word + 2 * (is_date ? dates : counters)++ + is_date) & 0x7fff'ffff, is_date,
                                numeral.value);
      NumberedNames::Field& field = read.fields[f];
      field.first = std::min(field.first, numeral.value);
      field.last = std::max(field.last, numeral.value);
      ++field.count;
      sum += field.factor * numeral.value;
      read.values.push_back({static_cast<int>(read.sums.size()), f, numeral.value});
    }
    read.sums.push_back(sum + hash_of({text_.data(), length}));
  }

  int field_index(std::uint32_t id, bool is_date, std::int64_t value) {
    int& recent = recent_[id % recent_.size()];
    if (recent < std::ssize(read.fields) && read.fields[recent].id == id) return recent;
    const auto [entry, fresh] = index_.try_emplace(id, read.fields.size());
    if (fresh) read.fields.push_back({id, is_date, scrambled(id) | 1, value, value});
    return recent = entry->second;
  }

  bool month_first_;
  std::string text_;
  std::unordered_map<std::uint32_t, int> index_;
  std::array<int, 256> recent_{};  ///< A cache of `index_`.
};

/// Turns 51, 52, 1, 2 into 51, 52, 53, 54, where half a year or more is missing between the two runs.
void count_weeks_on(NumberedNames& names) {
  const auto may_be_weeks = [](const NumberedNames::Field& field) {
    return !field.is_date && field.first == 1 && (field.last == 52 || field.last == 53);
  };
  if (std::ranges::none_of(names.fields, may_be_weeks)) return;
  std::vector<std::uint64_t> seen(names.fields.size());  // Bit k stands for the value k + 1.
  for (const auto& [name, field, value] : names.values)
    if (may_be_weeks(names.fields[field])) seen[field] |= std::uint64_t{1} << (value - 1);
  std::vector<int> new_year(seen.size()), year_length(seen.size());
  for (std::size_t f = 0; f < seen.size(); ++f) {
    const int early = std::countr_one(seen[f]), missing = std::countr_zero(seen[f] >> early);
    if (missing < 26 || missing == 64) continue;
    new_year[f] = early;
    year_length[f] = names.fields[f].last;
    names.fields[f].first = early + missing + 1;
    names.fields[f].last += early;
  }
  for (auto& [name, field, value] : names.values)
    if (new_year[field] > 0 && value <= new_year[field]) {
      value += year_length[field];
      names.sums[name] += names.fields[field].factor * year_length[field];
    }
}

}  // namespace

NumberedNames NumberedNames::of(std::span<const std::string> names) {
  Reader reader(names, false);
  if (reader.depends_on_order)
    if (Reader other(names, true); other.implausibility() < reader.implausibility())
      reader = std::move(other);
  count_weeks_on(reader.read);
  return std::move(reader.read);
}

std::vector<double> keys_of(std::span<const std::uint64_t> sums) {
  std::vector<double> keys(sums.size());
  std::ranges::transform(sums, keys.begin(), [](std::uint64_t sum) { return scrambled(sum) >> 33; });
  return keys;
}

}  // namespace dejamip
