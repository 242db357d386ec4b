#include "engines/decomposition/mixture.hpp"

namespace dejamip::branch_price {
namespace {

void add_to(std::vector<double>& x, const std::vector<int>& copy, const Pattern& pattern, double weight) {
  for (const auto& [j, value] : pattern.values)
    if (copy[j] >= 0) x[copy[j]] += weight * value;
}

bool deal_out(const Formulation& f, const Mixture& mixture, int group, std::vector<double>& x) {
  const std::vector<std::vector<int>>& copies = f.parts.groups[group].copies;
  auto copy = copies.begin();
  for (const Cluster& cluster : clusters_of(f, mixture, group)) {
    if (is_fractional(cluster.weight) || std::round(cluster.weight) > copies.end() - copy) return false;
    for (const auto end = copy + std::lround(cluster.weight); copy != end; ++copy)
      for (const Share* share : cluster.members)
        add_to(x, *copy, *share->column, share->weight / cluster.weight);
  }
  return true;
}

void trim(const Formulation& f, std::vector<double>& x) {
  for (int i = 0; i < f.shared_rows; ++i) {
    if (!f.trimmable[i]) continue;
    const std::span<const Entry> row = f.model.rows[f.parts.master_rows[i]];
    double surplus = std::round(dot(row, x) - f.row_lower[i]);
    for (const Entry& entry : row) {
      const double dropped = std::max(0.0, std::min(surplus, std::round(x[entry.index])));
      x[entry.index] -= dropped;
      surplus -= dropped;
    }
  }
}

}  // namespace

std::vector<double> Mixture::totals(const Formulation& f) const {
  std::vector<double> sums(f.variables());
  for (const auto& [column, weight] : shares)
    for (const auto& [j, value] : column->values) sums[f.first_variable[column->group] + j] += weight * value;
  std::ranges::copy(own, sums.begin() + f.first_variable[f.groups]);
  return sums;
}

std::vector<Cluster> clusters_of(const Formulation& f, const Mixture& mixture, int group) {
  std::vector<Cluster> clusters;
  for (const Share& share : mixture.shares) {
    if (share.column->group != group || share.column->is_ray) continue;
    Pattern integers = *share.column;
    std::erase_if(integers.values,
                  [&](const Entry& entry) { return !f.block(group).is_integer(entry.index); });
    const auto found = std::ranges::find_if(
        clusters, [&](const Cluster& each) { return each.integers.values == integers.values; });
    Cluster& cluster = found == clusters.end() ? clusters.emplace_back(std::move(integers)) : *found;
    cluster.members.push_back(&share);
    cluster.weight += share.weight;
  }
  return clusters;
}

std::optional<std::vector<double>> whole_point(const Formulation& f, const Mixture& mixture) {
  const std::vector<double> totals = mixture.totals(f);
  for (int v = 0; v < f.variables(); ++v)
    if (f.integer[v] && f.copies[f.group_of[v]] == 1 && is_fractional(totals[v])) return std::nullopt;
  std::vector<double> x(f.model.column_count());
  for (int g = 0; g < f.groups; ++g)
    if (f.copies[g] > 1 && !deal_out(f, mixture, g, x)) return std::nullopt;
  for (const auto& [column, weight] : mixture.shares)
    if (f.copies[column->group] == 1 || column->is_ray)
      add_to(x, f.parts.groups[column->group].copies[0], *column, weight);
  for (std::size_t j = 0; j < mixture.own.size(); ++j) x[f.parts.master_columns[j]] = mixture.own[j];
  trim(f, x);
  return x;
}

}  // namespace dejamip::branch_price
