#include "engines/decomposition/heuristics.hpp"

namespace dejamip::branch_price {
namespace {

/// Choices deeper than this are not taken back.
constexpr int deepest_discrepancy = 2;

class Dive {
 public:
  Dive(Context& context, double bound, double operations)
      : context_(context), start_bound_(bound), end_(context.operations() + operations) {}

  /// The master is at the optimum of `subproblem`.
  void descend(Subproblem subproblem, Centre centre, double bound, std::vector<std::uint64_t> shunned,
               int discrepancies, int depth) {
    for (;; ++depth) {
      const Mixture mixture = context_.master.mixture();
      if (context_.offer(mixture)) return;
      const Share* choice = choose(subproblem, mixture, shunned);
      if (choice == nullptr || discrepancies == 0 || depth >= deepest_discrepancy) {
        if (!round(subproblem, mixture, choice) || !settle(subproblem, centre, bound)) return;
        continue;
      }
      const Master::Snapshot snapshot = context_.master.snapshot();
      for (int left = discrepancies; left >= 0 && choice != nullptr; --left) {
        Subproblem child = subproblem;
        Centre child_centre = centre;
        double child_bound = bound;
        if (round(child, mixture, choice) && settle(child, child_centre, child_bound))
          descend(child, child_centre, child_bound, shunned, left, depth + 1);
        if (context_.prunes(start_bound_) || context_.operations() > end_ || context_.must_stop()) return;
        shunned.push_back(choice->column->key);
        choice = choose(subproblem, mixture, shunned);
        context_.master.load(subproblem, snapshot);
      }
      return;
    }
  }

 private:
  /// The column whose weight is nearest below an integer. An empty one would decide nothing.
  [[nodiscard]] static const Share* choose(const Subproblem& subproblem, const Mixture& mixture,
                                           const std::vector<std::uint64_t>& shunned) {
    const Share* best = nullptr;
    const auto merit = [](const Share& share) {
      return share.weight - std::floor(share.weight) - share.column->values.empty();
    };
    for (const Share& share : mixture.shares)
      if (is_fractional(share.weight) && !share.column->is_ray &&
          subproblem.copies_left(share.column->group) > 0 &&
          std::ranges::count(shunned, share.column->key) == 0 &&
          (best == nullptr || merit(share) > merit(*best)))
        best = &share;
    return best;
  }

  /// Takes the whole part of every weight, and rounds up the choice. With none, rounds one of the master's
  /// own columns.
  bool round(Subproblem& subproblem, const Mixture& mixture, const Share* choice) const {
    const Formulation& f = context_.formulation;
    for (const Share& share : mixture.shares) {
      const int count =
          static_cast<int>(share.weight + 1e-6) + (&share == choice) - subproblem.times_taken(*share.column);
      if (count > 0 && !share.column->is_ray && (&share == choice || !share.column->values.empty()))
        subproblem.take(share.column, count);
    }
    if (choice != nullptr) return subproblem.propagate();
    for (int j = 0; j < mixture.own.size(); ++j)
      if (const double value = std::round(mixture.own[j]);
          f.parts.master.is_integer(j) && is_fractional(mixture.own[j])) {
        subproblem.impose({Decision::Kind::bound, f.groups, {j, value, value}});
        return subproblem.propagate();
      }
    return false;
  }

  bool settle(const Subproblem& subproblem, Centre& centre, double& bound) {
    context_.master.narrow(subproblem);
    return generate_columns(context_, subproblem, centre, bound, false) == Ending::solved;
  }

  Context& context_;
  double start_bound_, end_;
};

}  // namespace

void dive(Context& context, const SolvedNode& node, int discrepancies, double operations) {
  ++context.counts["dives"];
  Dive(context, node.bound, operations)
      .descend(node.subproblem, node.centre, node.bound, {}, discrepancies, 0);
}

void solve_restricted_master(Context& context, const SolvedNode& node, double operations) {
  const Formulation& f = context.formulation;
  if (!std::isfinite(node.centre.value)) return;
  ++context.counts["restricted masters"];
  const std::vector<SharedColumn> columns = context.pool.cheapest(
      node.subproblem, node.centre.duals, 1, context.cutoff() - node.centre.value, 200 + 8 * f.rows());
  const Model& own = f.parts.master;
  Model model{.cost = own.cost,
              .lower = own.lower,
              .upper = own.upper,
              .type = own.type,
              .row_lower = f.row_lower,
              .row_upper = f.row_upper};
  SparseMatrix by_column;
  for (int v = f.first_variable[f.groups]; v < f.variables(); ++v) by_column.append(f.by_variable[v]);
  for (const SharedColumn& column : columns) {
    model.add_column(column->cost, 0, column->is_ray ? infinity : f.copies[column->group],
                     column->is_ray ? ColumnType::continuous : ColumnType::integer);
    by_column.append(column->entries);
  }
  model.rows = by_column.transposed(f.rows());

  Incumbents found(model, 1, {}, [&](const Incumbents::Solution& solution) {
    Mixture mixture{.own = {solution.x.begin(), solution.x.begin() + own.column_count()}};
    for (std::size_t k = 0; k < columns.size(); ++k)
      if (const double weight = solution.x[own.column_count() + k]; weight > 0)
        mixture.shares.push_back({columns[k], weight});
    context.offer(mixture);
  });
  const Task& task = context.task;
  const Outcome outcome =
      native_engine().run({.model = model,
                           .incumbents = found,
                           .limits = {.deadline = task.limits.deadline,
                                      .gap = task.limits.gap,
                                      .work = operations / native::operations_per_work},
                           .settings = {{"presolve", "off"}, {"cuts", "off"}, {"child", "up"}},
                           .cutoff = std::min(task.cutoff, task.incumbents.objective()),
                           .seed = task.seed});
  context.other_operations += 1e5 + 30.0 * context.pool.size() + outcome.work * native::operations_per_work;
}

}  // namespace dejamip::branch_price
