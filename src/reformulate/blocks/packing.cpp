#include "reformulate/blocks/packing.hpp"

#include <algorithm>
#include <cmath>

namespace dejamip::blocks {
namespace {

constexpr std::size_t most_resources = 4;
/// A longer row of which one item fits is a resource, since its conflicts would be many.
constexpr std::size_t longest_clique = 40;
constexpr int most_items = 4'000;
constexpr double largest_amount = 1e6;

/// What makes a one-sided row an upper limit; zero for a row with no side.
double sense_of(const Model& block, int i) {
  return block.row_upper[i] < infinity ? 1 : block.row_lower[i] > -infinity ? -1 : 0;
}

/// With room for the rounding of decimal data.
double capacity_of(const Model& block, const Packing& packing, int i) {
  const double sense = sense_of(block, i), side = sense > 0 ? block.row_upper[i] : block.row_lower[i];
  if (sense == 0) return infinity;
  const double capacity = sense * (side - dot(block.rows[i], packing.origin));
  return capacity + 1e-9 + 1e-12 * std::abs(capacity);
}

bool orient(const Model& block, Packing& packing) {
  std::vector<bool> rises(block.column_count());
  packing.flipped = rises;
  for (int i = 0; i < block.row_count(); ++i) {
    if (block.row_lower[i] > -infinity && block.row_upper[i] < infinity) return false;
    const double sense = sense_of(block, i);
    for (const auto& [j, value] : block.rows[i])
      if (sense != 0) (sense * value > 0 ? rises : packing.flipped)[j] = true;
  }
  for (int j = 0; j < block.column_count(); ++j) {
    packing.origin.push_back(packing.flipped[j] ? block.upper[j] : block.lower[j]);
    packing.most.push_back(block.upper[j] - block.lower[j]);
    if ((rises[j] && packing.flipped[j]) || std::isinf(packing.origin[j]) || packing.most[j] < 0)
      return false;
  }
  return true;
}

/// Files a row as a resource or as conflicts, unless it cannot bind.
void add_row(std::span<const Entry> row, double capacity, Packing& packing) {
  double total = 0, lightest = infinity, second = infinity;
  bool single = true;
  for (const auto& [j, value] : row) {
    if (packing.most[j] == 0) continue;
    total += std::abs(value) * packing.most[j];
    second = std::min(second, std::max(lightest, std::abs(value)));
    lightest = std::min(lightest, std::abs(value));
    single &= packing.most[j] == 1;
  }
  if (total <= capacity) return;
  if (!single || lightest + second <= capacity || row.size() > longest_clique) {
    Packing::Resource& resource =
        packing.resources.emplace_back(std::vector<double>(packing.most.size()), capacity);
    for (const auto& [j, value] : row) resource.weights[j] = std::abs(value);
    return;
  }
  packing.conflicts.resize(packing.most.size());
  for (const Entry& one : row)
    for (const Entry& other : row)
      if (one.index != other.index) packing.conflicts[one.index].push_back(other.index);
}

int find_gate(const Packing& packing) {
  if (std::ranges::count(packing.flipped, true) != 1) return -1;
  const int gate = static_cast<int>(std::ranges::find(packing.flipped, true) - packing.flipped.begin());
  if (packing.origin[gate] != 1 || packing.most[gate] != 1) return -1;
  for (int j = 0; j < packing.most.size(); ++j) {
    const auto crowds_out = [&](const Packing::Resource& resource) {
      return resource.weights[gate] + resource.weights[j] > resource.capacity;
    };
    const bool shut_out =
        packing.most[j] == 0 || std::ranges::any_of(packing.resources, crowds_out) ||
        (!packing.conflicts.empty() && std::ranges::binary_search(packing.conflicts[gate], j));
    if (j != gate && (packing.origin[j] != 0 || !shut_out)) return -1;
  }
  return gate;
}

}  // namespace

std::optional<Packing> as_packing(const Model& block) {
  Packing packing;
  if (block.column_count() > most_items || block.integer_count() < block.column_count() ||
      !orient(block, packing))
    return std::nullopt;
  for (int i = 0; i < block.row_count(); ++i) {
    const double capacity = capacity_of(block, packing, i);
    if (capacity < 0) return std::nullopt;
    for (const auto& [j, value] : block.rows[i])
      packing.most[j] = std::min(packing.most[j], std::floor(capacity / std::abs(value)));
  }
  if (!std::ranges::all_of(packing.most, [](double most) { return most <= largest_amount; }))
    return std::nullopt;
  for (int i = 0; i < block.row_count(); ++i) {
    add_row(block.rows[i], capacity_of(block, packing, i), packing);
    if (packing.resources.size() > most_resources) return std::nullopt;
  }
  for (std::vector<int>& others : packing.conflicts) {
    std::ranges::sort(others);
    others.erase(std::ranges::unique(others).begin(), others.end());
  }
  packing.gate = find_gate(packing);
  return packing;
}

}  // namespace dejamip::blocks
