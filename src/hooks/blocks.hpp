#pragma once
#include <functional>

#include "dejamip/model.hpp"
#include "model/decomposition.hpp"

namespace dejamip {

/// Where column generation ended, or where it should begin.
struct ColumnStart {
  SparseMatrix points;        ///< Each is a point of one block, by the model's columns.
  std::vector<double> duals;  ///< Empty, or one for each of the model's rows.
};

/// Advice to branch-and-price. Points are checked before use, and any duals give a valid bound.
struct BlockAdvice {
  Decomposition decomposition;  ///< With no open rows.
  ColumnStart start;
  /// Told of the root's basic columns and best duals. May be empty.
  std::function<void(ColumnStart)> on_root;
};

}  // namespace dejamip
