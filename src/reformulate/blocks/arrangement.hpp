#pragma once
#include <vector>

#include "dejamip/model.hpp"
#include "model/decomposition.hpp"

namespace dejamip::blocks {

/// Stands for a column in the rows of several blocks.
inline constexpr int linking = -3;

/// For each column: its block, `Decomposition::master` or `linking`.
[[nodiscard]] std::vector<int> column_blocks(const Model& model, const Decomposition& decomposition);

/// Places the open rows. Those that share columns, not counting the `loose` ones, go together: into the one
/// block that they touch, into a new block if they touch none, and else into the master. Blocks are then
/// numbered by their first rows, and none is empty.
[[nodiscard]] Decomposition finished(const Model& model, Decomposition decomposition,
                                     const std::vector<bool>& loose = {});

/// Moves each master row whose columns all lie in one block into that block.
[[nodiscard]] Decomposition tidied(const Model& model, Decomposition decomposition);

/// True if all the entries are 1, or all are -1.
[[nodiscard]] bool is_unit(std::span<const Entry> row);

/// How a decomposition looks.
struct Outline {
  int master_rows = 0, master_columns = 0, linking_columns = 0;
  std::vector<int> rows, columns;  ///< Of each block, without the linking columns.
  /// The share of the matrix outside the master and the blocks, once linking columns have been copied.
  double white = 0;
  /// The share of the master's rows that only count: partitioning, covering, packing and cardinality rows.
  double counting = 0;
  /// The share of the columns in blocks whose hull may be tighter than their rows: those with an integer
  /// column, and more than one counting row.
  double tightened = 0;

  Outline(const Model& model, const Decomposition& decomposition);
  /// From 0 to 1.
  [[nodiscard]] double score() const { return 0.4 * white + 0.2 * counting + 0.4 * tightened; }
};

}  // namespace dejamip::blocks
