#pragma once
#include "engines/decomposition/master.hpp"
#include "engines/decomposition/pool.hpp"
#include "engines/decomposition/pricing/lagrangian.hpp"
#include "engines/objective_grid.hpp"

namespace dejamip::branch_price {

/// What the tree, column generation and the heuristics share.
struct Context {
  Context(const Task& task, const Options& options, const Formulation& formulation)
      : task(task),
        options(options),
        formulation(formulation),
        grid(task.model),
        master(formulation, task.limits.deadline),
        lagrangian(formulation, options, task),
        pool(formulation) {}

  const Task& task;
  const Options& options;
  const Formulation& formulation;
  const ObjectiveGrid grid;
  Master master;
  Lagrangian lagrangian;
  Pool pool;
  double other_operations = 0;
  std::map<std::string, std::int64_t> counts;
  std::function<void()> on_poll;

  [[nodiscard]] double operations() const {
    return master.operations() + lagrangian.operations() + other_operations;
  }
  [[nodiscard]] double cutoff() const { return grid.cutoff(task, task.incumbents.objective()); }
  [[nodiscard]] bool prunes(double bound) const { return grid.round_up(bound) >= cutoff(); }
  [[nodiscard]] bool must_stop() const {
    on_poll();
    return task.limits.deadline.expired() || operations() > task.limits.work * native::operations_per_work;
  }
  /// Offers the mixture's point if it is whole, and says whether it is.
  bool offer(const Mixture& mixture) {
    const std::optional<std::vector<double>> x = whole_point(formulation, mixture);
    other_operations += 3.0 * formulation.variables() + (x ? 3.0 * task.model.rows.nonzeros() : 0);
    if (x) task.incumbents.offer(*x);
    return x.has_value();
  }
};

}  // namespace dejamip::branch_price
