#include "features/layout.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "policy/hash.hpp"
#include "policy/reading.hpp"

namespace dejamip {
namespace {

constexpr double least_shared_rows = 0.25;

/// 31 bits, which a policy stores in four bytes. A rare collision spoils one value of a hint.
std::vector<double> keys(const Model& model, int count, std::string (Model::*name)(int) const) {
  std::vector<double> hashes(count);
  for (int k = 0; k < count; ++k) hashes[k] = hash_of((model.*name)(k)) >> 33;
  return hashes;
}

std::vector<int> find_keys(const std::vector<double>& wanted, const std::vector<double>& present) {
  std::vector<int> found(wanted.size());
  std::iota(found.begin(), found.end(), 0);
  if (wanted == present) return found;
  std::unordered_map<double, int> index(present.size());
  for (int k = 0; k < present.size(); ++k) index.emplace(present[k], k);
  std::ranges::transform(wanted, found.begin(), [&](double key) {
    const auto entry = index.find(key);
    return entry == index.end() ? Match::absent : entry->second;
  });
  return found;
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
  std::vector<int> positions(model.column_count()), integer(model.column_count());
  std::iota(positions.begin(), positions.end(), 0);
  std::ranges::transform(positions, integer.begin(), [&](int j) { return model.is_integer(j); });
  return std::to_string(hash_of(supports(model, positions), hash_of(integer, model.row_count())));
}

}  // namespace

Layout Layout::of(const Model& model) {
  return {keys(model, model.column_count(), &Model::column_name),
          keys(model, model.row_count(), &Model::row_name), structure_of(model)};
}

void Layout::store(Part& part) const {
  part.fields["structure"] = structure;
  part.tensors["column keys"] = {{column_keys.size()}, column_keys};
  part.tensors["row keys"] = {{row_keys.size()}, row_keys};
}

Layout Layout::load(const Part& part) {
  require_readable(part.fields.contains("structure"));
  return {finite_values(part, "column keys"), finite_values(part, "row keys"), part.fields.at("structure")};
}

std::optional<Match> match(const Layout& layout, const Model& model) {
  Match found{find_keys(layout.column_keys, keys(model, model.column_count(), &Model::column_name))};
  const auto recurring = found.columns.size() - std::ranges::count(found.columns, Match::absent);
  if (recurring > 0 && 2 * recurring >= std::max<std::size_t>(found.columns.size(), model.column_count())) {
    found.rows = find_keys(layout.row_keys, keys(model, model.row_count(), &Model::row_name));
    return found;
  }
  if (layout.column_keys.size() != model.column_count() || layout.row_keys.size() != model.row_count() ||
      layout.structure != structure_of(model))
    return std::nullopt;
  found.rows.resize(model.row_count());
  std::iota(found.columns.begin(), found.columns.end(), 0);
  std::iota(found.rows.begin(), found.rows.end(), 0);
  return found;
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
