#include "features/layout.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_set>
#include <utility>

#include "features/key_index.hpp"
#include "features/rolling.hpp"
#include "policy/hash.hpp"
#include "policy/reading.hpp"

namespace dejamip {
namespace {

constexpr double least_shared_rows = 0.25;

/// 31 bits, which a policy stores in four bytes. A rare collision spoils one value of a hint.
std::vector<double> keys(const Model& model, const std::vector<std::string>& names, int count,
                         std::string (Model::*name)(int) const) {
  std::vector<double> hashes(count);
  for (int k = 0; k < count; ++k)
    hashes[k] = (names.empty() ? hash_of((model.*name)(k)) : hash_of(names[k])) >> 33;
  return hashes;
}
std::vector<double> keys_of_columns(const Model& model) {
  return keys(model, model.column_names, model.column_count(), &Model::column_name);
}
std::vector<double> keys_of_rows(const Model& model) {
  return keys(model, model.row_names, model.row_count(), &Model::row_name);
}

std::vector<int> in_order(std::size_t count) {
  std::vector<int> positions(count);
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

std::vector<int> find_keys(const std::vector<double>& wanted, const std::vector<double>& present) {
  if (wanted == present) return in_order(wanted.size());
  std::vector<int> found;
  KeyIndex(wanted).pair_up(present, found);
  return found;
}

void store_list(Part& part, const std::string& name, const std::vector<double>& values) {
  part.tensors[name] = {{values.size()}, values};
}

const std::vector<double>& values_within(const Part& part, const std::string& name, double least,
                                         double most) {
  const std::vector<double>& values = finite_values(part, name);
  require_readable(
      std::ranges::all_of(values, [&](double value) { return value >= least && value <= most; }));
  return values;
}

const std::vector<double>& load_keys(const Part& part, const std::string& name) {
  return values_within(part, name, 0, 0x7fff'ffff);
}

void store_rolling(Part& part, const std::string& side, const Layout::Rolling& rolling) {
  if (rolling.keys.empty()) return;
  store_list(part, side + " rolling keys", rolling.keys);
  store_list(part, side + " traits", rolling.traits);
  store_list(part, side + " fields", rolling.ranges);
}

Layout::Rolling load_rolling(const Part& part, const std::string& side, std::size_t count) {
  if (!part.tensors.contains(side + " rolling keys")) return {};
  Layout::Rolling rolling{load_keys(part, side + " rolling keys"), finite_values(part, side + " traits"),
                          values_within(part, side + " fields", 0, 1e15)};
  require_readable(rolling.keys.size() == count && rolling.traits.size() == count &&
                   rolling.ranges.size() % 3 == 0);
  return rolling;
}

/// For each row, a hash of the set of its columns' labels, leaving out the columns labelled `absent`.
std::vector<std::uint64_t> supports(const Model& model, const std::vector<int>& labels) {
  std::vector<std::uint64_t> hashes;
  std::vector<int> support;
  for (int i = 0; i < model.row_count(); ++i) {
    support.clear();
    for (const Entry& entry : model.rows[i])
      if (labels[entry.index] != Match::absent) support.push_back(labels[entry.index]);
    std::ranges::sort(support);
    if (!support.empty()) hashes.push_back(hash_of(support));
  }
  return hashes;
}

std::string structure_of(const Model& model) {
  const std::vector<int> positions = in_order(model.column_count());
  std::vector<int> integer(model.column_count());
  std::ranges::transform(positions, integer.begin(), [&](int j) { return model.is_integer(j); });
  return std::to_string(hash_of(supports(model, positions), hash_of(integer, model.row_count())));
}

}  // namespace

Layout Layout::of(const Model& model) {
  return {keys_of_columns(model), keys_of_rows(model), structure_of(model), dejamip::rolling_columns(model),
          dejamip::rolling_rows(model)};
}

void Layout::store(Part& part) const {
  part.fields["structure"] = structure;
  store_list(part, "column keys", column_keys);
  store_list(part, "row keys", row_keys);
  store_rolling(part, "column", rolling_columns);
  store_rolling(part, "row", rolling_rows);
}

Layout Layout::load(const Part& part) {
  require_readable(part.fields.contains("structure"));
  Layout layout{load_keys(part, "column keys"), load_keys(part, "row keys"), part.fields.at("structure")};
  layout.rolling_columns = load_rolling(part, "column", layout.column_keys.size());
  layout.rolling_rows = load_rolling(part, "row", layout.row_keys.size());
  return layout;
}

std::optional<Match> match(const Layout& layout, const Model& model) {
  Match exact{find_keys(layout.column_keys, keys_of_columns(model)),
              find_keys(layout.row_keys, keys_of_rows(model))};
  const double share = matched_share(exact, model);
  if (share < 1 && !layout.rolling_columns.keys.empty() && !model.column_names.empty()) {
    if (std::optional<Match> found = match_rolling(layout, model, std::move(exact))) return found;
  } else if (share >= least_matched_share) {
    return exact;
  }
  if (layout.column_keys.size() != model.column_count() || layout.row_keys.size() != model.row_count() ||
      layout.structure != structure_of(model))
    return std::nullopt;
  return Match{in_order(model.column_count()), in_order(model.row_count())};
}

double matched_share(const Match& match, const Model& model) {
  const double paired = match.columns.size() - std::ranges::count(match.columns, Match::absent);
  return paired / std::max<std::size_t>({match.columns.size(), model.cost.size(), 1});
}

std::vector<double> data_of(const Model& model, const Match& match) {
  std::vector<double> row_sums(model.row_count());
  for (int i = 0; i < model.row_count(); ++i)
    for (const Entry& entry : model.rows[i]) row_sums[i] += entry.value;
  std::vector<double> data;
  const auto append = [&](const std::vector<double>& values, const std::vector<int>& indices) {
    for (const int k : indices)
      data.push_back(k != Match::absent && std::isfinite(values[k]) ? values[k] : NAN);
  };
  for (const auto* values : {&model.cost, &model.lower, &model.upper}) append(*values, match.columns);
  for (const auto* values : {&model.row_lower, &model.row_upper, &std::as_const(row_sums)})
    append(*values, match.rows);
  return data;
}

std::vector<int> new_places(const Match& match, const Model& model) {
  std::vector<int> places;
  int start = 0;
  for (int block = 0; block < 6; ++block) {
    for (const int k : block < 3 ? match.columns : match.rows)
      places.push_back(k == Match::absent ? k : start + k);
    start += block < 3 ? model.column_count() : model.row_count();
  }
  return places;
}

bool related(const Model& a, const Model& b) {
  const std::optional<Match> found = match(Layout::of(a), b);
  if (!found) return false;
  std::vector<int> labels(b.column_count(), Match::absent);
  for (const int j : found->columns)
    if (j != Match::absent) labels[j] = j;
  const std::vector<std::uint64_t> of_a = supports(a, found->columns), of_b = supports(b, labels);
  const std::unordered_set<std::uint64_t> in_b(of_b.begin(), of_b.end());
  const double shared = std::ranges::count_if(of_a, [&](std::uint64_t row) { return in_b.contains(row); });
  return shared >= least_shared_rows * of_a.size();
}

}  // namespace dejamip
