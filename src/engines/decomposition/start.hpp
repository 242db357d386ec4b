#pragma once
#include "engines/decomposition/generation.hpp"
#include "hooks/blocks.hpp"

namespace dejamip::branch_price {

/// The advised points that lie in one block and are feasible there, as columns.
[[nodiscard]] std::vector<SharedColumn> advised_columns(const Formulation& formulation,
                                                        const SparseMatrix& points);

/// The advised duals of the master's rows, less any whose sign its row does not allow.
[[nodiscard]] std::vector<double> advised_duals(const Formulation& formulation,
                                                std::span<const double> duals);

/// The basic columns and the centre, in the model's terms.
[[nodiscard]] ColumnStart start_from(const Formulation& formulation, const Master::Snapshot& snapshot,
                                     const Centre& centre);

}  // namespace dejamip::branch_price
