#include "reformulate/blocks/arrangement.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/disjoint_sets.hpp"

namespace dejamip::blocks {
namespace {

constexpr int master = Decomposition::master;

void meet(int& owner, int block) {
  if (block != master) owner = owner == master || owner == block ? block : linking;
}

Decomposition renumbered(Decomposition decomposition) {
  std::vector<int> number(decomposition.blocks, -1);
  decomposition.blocks = 0;
  for (int& block : decomposition.block_of_row) {
    if (block < 0) continue;
    if (number[block] < 0) number[block] = decomposition.blocks++;
    block = number[block];
  }
  return decomposition;
}

}  // namespace

std::vector<int> column_blocks(const Model& model, const Decomposition& decomposition) {
  std::vector<int> owner(model.column_count(), master);
  for (int i = 0; i < model.row_count(); ++i)
    if (const int block = decomposition.block_of_row[i]; block >= 0)
      for (const Entry& entry : model.rows[i]) meet(owner[entry.index], block);
  return owner;
}

Decomposition finished(const Model& model, Decomposition decomposition, const std::vector<bool>& loose) {
  DisjointSets sets(model.column_count());
  std::vector<int> anchor(model.row_count(), -1);
  for (int i = 0; i < model.row_count(); ++i) {
    int& block = decomposition.block_of_row[i];
    if (block == Decomposition::open)
      for (const auto& [j, value] : model.rows[i]) {
        if (!loose.empty() && loose[j]) continue;
        if (anchor[i] < 0) anchor[i] = j;
        sets.join(anchor[i], j);
      }
    if (block == Decomposition::open ? anchor[i] < 0 : model.rows[i].empty()) block = master;
  }
  std::vector<int> owner = column_blocks(model, decomposition);
  for (int j = 0; j < model.column_count(); ++j) meet(owner[sets.root(j)], owner[j]);
  for (int i = 0; i < model.row_count(); ++i) {
    if (anchor[i] < 0) continue;
    int& block = owner[sets.root(anchor[i])];
    if (block == master) block = decomposition.blocks++;
    decomposition.block_of_row[i] = block == linking ? master : block;
  }
  return renumbered(std::move(decomposition));
}

Decomposition tidied(const Model& model, Decomposition decomposition) {
  const std::vector<int> owner = column_blocks(model, decomposition);
  for (int i = 0; i < model.row_count(); ++i) {
    const std::span<const Entry> row = model.rows[i];
    if (decomposition.block_of_row[i] != master || row.empty()) continue;
    const int block = owner[row.front().index];
    if (block >= 0 &&
        std::ranges::all_of(row, [&](const Entry& entry) { return owner[entry.index] == block; }))
      decomposition.block_of_row[i] = block;
  }
  return renumbered(std::move(decomposition));
}

bool is_unit(std::span<const Entry> row) {
  return !row.empty() && std::abs(row.front().value) == 1 &&
         std::ranges::all_of(row, [&](const Entry& entry) { return entry.value == row.front().value; });
}

Outline::Outline(const Model& model, const Decomposition& decomposition)
    : rows(decomposition.blocks), columns(decomposition.blocks) {
  const std::vector<int> owner = column_blocks(model, decomposition);
  std::vector<bool> has_integer(decomposition.blocks), weighted(decomposition.blocks);
  std::vector<std::pair<int, int>> copies;
  int counting_rows = 0;
  for (int i = 0; i < model.row_count(); ++i) {
    const int block = decomposition.block_of_row[i];
    if (block < 0) {
      ++master_rows;
      counting_rows += is_unit(model.rows[i]);
      continue;
    }
    ++rows[block];
    if (!is_unit(model.rows[i])) weighted[block] = true;
    for (const auto& [j, value] : model.rows[i]) {
      if (model.is_integer(j)) has_integer[block] = true;
      if (owner[j] == linking) copies.emplace_back(block, j);
    }
  }
  for (const int block : owner)
    ++(block == master ? master_columns : block == linking ? linking_columns : columns[block]);
  std::ranges::sort(copies);
  copies.erase(std::ranges::unique(copies).begin(), copies.end());

  const double added = copies.size(), width = model.column_count() + added;
  double black = (master_rows + added) * width, tight_columns = 0;
  for (const auto& [block, column] : copies) black += rows[block];
  for (int k = 0; k < decomposition.blocks; ++k) {
    black += 1.0 * rows[k] * columns[k];
    if (has_integer[k] && (weighted[k] || rows[k] > 1)) tight_columns += columns[k];
  }
  white = 1 - black / std::max(1.0, (model.row_count() + added) * width);
  counting = master_rows + added > 0 ? counting_rows / (master_rows + added) : 1;
  tightened = tight_columns / std::max(1, model.column_count());
}

}  // namespace dejamip::blocks
