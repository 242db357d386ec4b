#pragma once
#include <vector>

#include "dejamip/model.hpp"
#include "dejamip/result.hpp"
#include "model/deadline.hpp"

namespace dejamip::explain {

/// One thing that a model asks for.
struct Demand {
  /// A search is short while its integers are bounded, so they are given up in this order.
  enum class Kind { row_lower, row_upper, integrality, lower, upper };
  Kind kind;
  int index;  ///< Of the row or the column.

  [[nodiscard]] bool is_row() const { return kind <= Kind::row_upper; }
  auto operator<=>(const Demand&) const = default;
};

struct Conflict {
  /// `infeasible`; `optimal` for a feasible model; or why the question is open.
  Status status;
  std::vector<Demand> demands;  ///< They cannot all be met.
  bool irreducible = false;     ///< Without any one of them, the others can.
};

/// For a plain model. If time runs out, what it gives is still a conflict.
[[nodiscard]] Conflict find_conflict(const Model& model, const Deadline& deadline, int threads = 1);

}  // namespace dejamip::explain
