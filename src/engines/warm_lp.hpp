#pragma once
#include <memory>

#include "model/deadline.hpp"
#include "model/relaxation.hpp"

namespace dejamip {

/// The native simplex on a series of minimisations with the same columns, whose rows may change freely. Each
/// solve starts from the last one's basis, by the rows' places.
class WarmLp {
 public:
  /// Of rows and of columns, the fewer may be this many, since the basis is inverted densely.
  static constexpr int largest_basis = 5'000;
  enum class End { optimal, infeasible, unbounded, unknown };

  WarmLp();
  WarmLp(WarmLp&&) noexcept;
  WarmLp& operator=(WarmLp&&) noexcept;
  ~WarmLp();

  [[nodiscard]] static bool suits(const Model& model) {
    return std::min(model.row_count(), model.column_count()) <= largest_basis;
  }
  /// Integrality is ignored.
  End solve(const Model& model, const Deadline& deadline);

  /// These describe the last solve, if it was optimal.
  [[nodiscard]] const Relaxation& solution() const;
  [[nodiscard]] double objective() const;
  [[nodiscard]] bool is_basic(int column) const;
  [[nodiscard]] bool is_tight(int row) const;
  /// For a basic column, how it moves with each tight row's activity. These multipliers give its tableau row.
  [[nodiscard]] std::vector<Entry> tableau_row(int column) const;

  /// In all solves; about a nanosecond each.
  [[nodiscard]] double operations() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace dejamip
