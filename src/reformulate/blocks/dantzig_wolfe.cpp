#include "reformulate/blocks/dantzig_wolfe.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "model/check.hpp"
#include "reformulate/blocks/arrangement.hpp"
#include "reformulate/blocks/colours.hpp"

namespace dejamip::blocks {
namespace {

/// Enough to tell apart columns that are a few rows away from any that the master tells apart.
constexpr int refinements = 4;

/// The group with its columns and rows in an order that comes from their data, so that blocks that are the
/// same become equal. Returns a colour of the whole.
Colour put_in_order(Group& group) {
  const Model& block = group.block;
  Colours colours(block);
  for (int j = 0; j < block.column_count(); ++j)
    for (const auto& [i, value] : group.in_master[j])
      colours.columns[j] = blend(blend(colours.columns[j], i), value);
  colours.refine(block.rows, refinements);

  Group ordered{.copies = {{}}};
  std::vector<int> place(block.column_count());
  for (const int j : order_by(colours.columns)) {
    place[j] = ordered.block.add_column(block.cost[j], block.lower[j], block.upper[j], block.type[j]);
    ordered.in_master.append(group.in_master[j]);
    ordered.copies[0].push_back(group.copies[0][j]);
  }
  for (int i = 0; i < block.row_count(); ++i)
    for (const auto& [j, value] : block.rows[i]) colours.rows[i] += blend(place[j], value);
  std::vector<Entry> row;
  for (const int i : order_by(colours.rows)) {
    row.clear();
    for (const auto& [j, value] : block.rows[i]) row.push_back({place[j], value});
    std::ranges::sort(row, {}, &Entry::index);
    ordered.block.add_row(block.row_lower[i], row, block.row_upper[i]);
  }
  group = std::move(ordered);
  return std::reduce(colours.columns.begin(), colours.columns.end());
}

bool has_bounded_integers(const Group& group) {
  const Model& block = group.block;
  for (int j = 0; j < block.column_count(); ++j)
    if (block.is_integer(j) && std::isinf(block.upper[j] - block.lower[j])) return group.packing.has_value();
  return true;
}

class Splitter {
 public:
  Splitter(const Model& model, const Decomposition& decomposition)
      : model_(model),
        owner_(column_blocks(model, decomposition)),
        rows_of_(decomposition.blocks),
        own_place_(model.column_count(), -1),
        block_place_(model.column_count(), -1) {
    for (int j = 0; j < model.column_count(); ++j) {
      if (owner_[j] >= 0) continue;
      own_place_[j] = add_column(result_.master, j, true);
      result_.master_columns.push_back(j);
    }
    SparseMatrix master_rows;
    std::vector<Entry> own;
    for (int i = 0; i < model.row_count(); ++i) {
      if (decomposition.block_of_row[i] >= 0 && !model.rows[i].empty()) {
        rows_of_[decomposition.block_of_row[i]].push_back(i);
        continue;
      }
      own.clear();
      for (const auto& [j, value] : model.rows[i])
        if (owner_[j] < 0) own.push_back({own_place_[j], value});
      result_.master.add_row(model.row_lower[i], own, model.row_upper[i]);
      result_.master_rows.push_back(i);
      master_rows.append(model.rows[i]);
    }
    in_master_ = master_rows.transposed(model.column_count());
  }

  DantzigWolfe split(bool merge) && {
    std::unordered_map<Colour, int> first_of_colour;
    std::vector<Group>& groups = result_.groups;
    for (const std::vector<int>& rows : rows_of_) {
      if (rows.empty()) continue;
      Group group = extract(rows);
      const auto [first, is_new] = first_of_colour.try_emplace(put_in_order(group), groups.size());
      if (Group* twin = is_new ? nullptr : &groups[first->second];
          merge && twin != nullptr && twin->block == group.block && twin->in_master == group.in_master &&
          has_bounded_integers(*twin)) {
        twin->copies.push_back(std::move(group.copies[0]));
        continue;
      }
      group.packing = as_packing(group.block);
      groups.push_back(std::move(group));
    }
    return std::move(result_);
  }

 private:
  int add_column(Model& to, int j, bool with_cost) const {
    const auto [lower, upper] = usable_bounds(model_, j);
    return to.add_column(!with_cost        ? 0
                         : model_.maximize ? -model_.cost[j]
                                           : model_.cost[j],
                         lower, upper, model_.type[j]);
  }

  void add_to_block(Group& group, int j) {
    const bool is_copy = owner_[j] == linking;
    block_place_[j] = add_column(group.block, j, !is_copy);
    group.copies[0].push_back(is_copy ? -1 : j);
    if (!is_copy) return group.in_master.append(in_master_[j]);
    const Entry original{own_place_[j], -1}, copy{result_.master.add_row(0, {&original, 1}, 0), 1};
    group.in_master.append({&copy, 1});
  }

  /// A row of one entry becomes a bound.
  Group extract(const std::vector<int>& rows) {
    Group group{.copies = {{}}};
    Model& block = group.block;
    std::vector<Entry> row;
    for (const int i : rows) {
      row.clear();
      for (const auto& [j, value] : model_.rows[i]) {
        if (block_place_[j] < 0) add_to_block(group, j);
        row.push_back({block_place_[j], value});
      }
      if (row.size() > 1) {
        block.add_row(model_.row_lower[i], row, model_.row_upper[i]);
        continue;
      }
      const auto [j, value] = row.front();
      block.lower[j] = std::max(block.lower[j], (value > 0 ? model_.row_lower : model_.row_upper)[i] / value);
      block.upper[j] = std::min(block.upper[j], (value > 0 ? model_.row_upper : model_.row_lower)[i] / value);
      std::tie(block.lower[j], block.upper[j]) = usable_bounds(block, j);
      if (block.lower[j] > block.upper[j] && block.lower[j] - block.upper[j] < 1e-9)
        block.lower[j] = block.upper[j];
    }
    for (const int i : rows)
      for (const Entry& entry : model_.rows[i]) block_place_[entry.index] = -1;
    return group;
  }

  const Model& model_;
  std::vector<int> owner_;
  std::vector<std::vector<int>> rows_of_;
  /// By the model's columns: the index among the master's own, and in the block at hand.
  std::vector<int> own_place_, block_place_;
  SparseMatrix in_master_;
  DantzigWolfe result_;
};

}  // namespace

DantzigWolfe reformulate(const Model& model, const Decomposition& decomposition, bool merge) {
  return Splitter(model, decomposition).split(merge);
}

}  // namespace dejamip::blocks
