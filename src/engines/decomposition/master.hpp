#pragma once
#include <unordered_set>

#include "engines/decomposition/mixture.hpp"
#include "engines/decomposition/subproblem.hpp"
#include "engines/native/lp/growing_lp.hpp"

namespace dejamip::branch_price {

/// The restricted master LP of one subproblem. The master's own columns come first.
class Master {
 public:
  /// Enough to set the LP up again.
  struct Snapshot {
    std::vector<SharedColumn> columns;
    native::Basis basis;
  };

  Master(const Formulation& formulation, const Deadline& deadline);

  /// Leaves out the columns that the subproblem forbids. Rows that the snapshot lacks start slack.
  void load(const Subproblem& subproblem, const Snapshot& snapshot, int room = 0);
  /// Moves on to a part of the present subproblem, and keeps the inverse if that adds no row.
  void narrow(const Subproblem& subproblem);
  /// The basis, and the columns that are nearest to entering it.
  [[nodiscard]] Snapshot snapshot() const;

  /// Returns how many were new.
  int add(const Subproblem& subproblem, std::span<const SharedColumn> columns);
  /// `pruned` means that these columns seem to admit no solution.
  [[nodiscard]] native::LpStatus solve(int pivot_limit) { return lp_.simplex().reoptimize(pivot_limit); }

  [[nodiscard]] double objective() const { return lp_.simplex().objective(); }
  /// Each has a sign that its row's sides allow.
  [[nodiscard]] std::vector<double> duals() const;
  /// After a solve that found no solution; the largest is 1.
  [[nodiscard]] std::vector<double> farkas_duals() const;
  [[nodiscard]] Mixture mixture() const;
  [[nodiscard]] bool has_whole_weights() const;
  /// How far the objective rises within a few pivots under a decision that is no row, with no new columns.
  [[nodiscard]] double trial(const Decision& decision, int pivots);

  /// A reduced cost above minus this is none.
  [[nodiscard]] double tolerance() const { return 3 * lp_.problem().cost_tolerance; }
  [[nodiscard]] double cost_unit() const { return lp_.problem().cost_unit; }
  [[nodiscard]] double operations() const { return lp_.operations(); }

 private:
  int append(const Subproblem& subproblem, const SharedColumn& column, double lower, double upper);
  [[nodiscard]] std::vector<double> unscaled(std::vector<double> duals) const;

  const Formulation& formulation_;
  const int own_;
  native::GrowingLp lp_;
  std::vector<double> scale_;  ///< Of each row.
  std::vector<SharedColumn> columns_;
  std::unordered_set<std::uint64_t> keys_;
  std::vector<Entry> entries_;
  /// Nonbasic columns that a snapshot keeps. It grows with each purge of one subproblem, so purges cannot
  /// cycle.
  std::size_t kept_ = 0;
};

}  // namespace dejamip::branch_price
