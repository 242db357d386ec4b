#pragma once
#include <array>
#include <vector>

#include "dejamip/model.hpp"

namespace dejamip::native::cuts {

/// The flow structure that a model's rows suggest. It only guides the choice of rows to add up, so a wrong
/// guess does no harm.
struct Network {
  explicit Network(const Model& model);

  /// A column seen as an arc. A missing row has the index -1.
  struct Arc {
    std::array<Entry, 2> ends{{{-1, 0}, {-1, 0}}};  ///< Its node rows, with its coefficients there.
    Entry capacity{-1, 0};                          ///< The row in which it shares capacity with other arcs.
    int control = -1;                               ///< The integer column that provides that capacity.

    [[nodiscard]] const Entry& end_opposite(int row) const { return ends[ends[0].index == row]; }
  };

  std::vector<Arc> arcs;       ///< One for each column.
  std::vector<int> terminals;  ///< The node rows with a supply or a demand.
};

}  // namespace dejamip::native::cuts
