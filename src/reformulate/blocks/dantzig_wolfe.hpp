#pragma once
#include <optional>
#include <vector>

#include "model/decomposition.hpp"
#include "reformulate/blocks/packing.hpp"

namespace dejamip::blocks {

/// Blocks that are the same in their costs, bounds, types, rows and entries in the master.
struct Group {
  Model block;             ///< A minimisation. Its integer columns have whole bounds.
  SparseMatrix in_master;  ///< For each column, its entries in the master's rows.
  /// For each of the blocks, the model's index of each column; -1 for the copy of a linking column.
  std::vector<std::vector<int>> copies;
  std::optional<Packing> packing;
};

/// A plain model as a master over the points of its blocks. Each block has its own copy of a linking column,
/// which an added row ties to the master's.
struct DantzigWolfe {
  Model master;  ///< A minimisation, with all the master's rows but only its own columns.
  /// The model's index of each of those. The added rows come last, and have none.
  std::vector<int> master_columns, master_rows;
  std::vector<Group> groups;
};

/// `decomposition` has no open rows. Blocks are merged only if their integer columns are bounded.
[[nodiscard]] DantzigWolfe reformulate(const Model& model, const Decomposition& decomposition,
                                       bool merge = true);

}  // namespace dejamip::blocks
