#pragma once
#include <tbb/task_arena.h>

#include "engines/decomposition/options.hpp"
#include "engines/decomposition/pricing/pricer.hpp"

namespace dejamip::branch_price {

/// The Lagrangian relaxation of a subproblem's master rows. For any duals pi of the right signs,
///   L(pi) = pi.b + min over the master's own columns of (c - pi A) x + sum over groups of copies * z,
/// where z is the least of (c - pi A) x over the block, is a lower bound. Where a block's search is cut
/// short, its bound stands in for z.
class Lagrangian {
 public:
  struct Value {
    double bound;
    std::vector<Answer> answers;  ///< By group.
    bool exact;
  };

  Lagrangian(const Formulation& formulation, const Options& options, const Task& task);

  /// `subproblem` must stay as it is until the next call.
  void confine(const Subproblem& subproblem);
  /// With a `cost_weight` of zero this is Farkas pricing, and a positive bound proves that there is no
  /// solution. The duals of the convexity rows only say which further points are of interest.
  [[nodiscard]] Value evaluate(std::span<const double> duals, double cost_weight, bool exact);
  /// The terms of L but for the blocks that are still free.
  [[nodiscard]] double master_terms(std::span<const double> duals, double cost_weight) const;
  /// Decisions that hold for every solution below `cutoff`.
  [[nodiscard]] std::vector<Decision> fixings(std::span<const double> duals, double cutoff);

  [[nodiscard]] bool is_quick() const;
  [[nodiscard]] double operations() const { return operations_; }
  [[nodiscard]] const std::map<const char*, std::int64_t>& calls() const { return calls_; }

 private:
  void set_costs(std::span<const double> duals, double cost_weight);
  [[nodiscard]] std::span<const double> costs_of(int group) const;
  [[nodiscard]] Answer price(int group, std::span<const double> duals, bool exact);

  const Formulation& formulation_;
  const Deadline& deadline_;
  const Subproblem* subproblem_ = nullptr;
  std::vector<std::unique_ptr<Pricer>> pricers_;
  std::vector<double> costs_;  ///< By variable.
  double cost_tolerance_;
  std::optional<tbb::task_arena> threads_;
  double operations_ = 0, last_round_ = 0;
  std::map<const char*, std::int64_t> calls_;  ///< By method.
};

}  // namespace dejamip::branch_price
