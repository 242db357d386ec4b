#include "solve/primal/sub_mip.hpp"

#include <algorithm>

#include "solve/repair.hpp"

namespace dejamip {
namespace {

/// What a peer's presolve and root are charged, in nodes.
constexpr double nodes_per_root = 200;
/// Presolve and the first LP take about this much, and come on top of a sub-MIP's work.
constexpr double setup_per_nonzero = 3e-6;

Outcome run_engines(Task& task, const SubMip& sub_mip, Searched& searched) {
  const double price = work_per_node(task.model);
  const double work = sub_mip.work + setup_per_nonzero * task.model.rows.nonzeros();
  Outcome outcome;
  for (const Engine* engine : {&native_engine(), &highs_engine(), &scip_engine()}) {
    const bool counts_work = engine == &native_engine();
    if (outcome.stop != Stop::gave_up || !engine->supports(task.model) ||
        (counts_work && task.model.row_count() > sub_mip.most_native_rows))
      continue;
    if (sub_mip.brief) task.settings = {{"reliability", "1"}};
    task.limits.work = work;
    task.limits.nodes = sub_mip.nodes;
    if (!counts_work) {
      task.limits.nodes =
          static_cast<std::int64_t>(std::min(1.0 * sub_mip.nodes, std::min(1 + work / price, 1e15)));
      if (!task.deterministic) task.limits.deadline = task.limits.deadline.within(2 * task.limits.work);
    }
    outcome = engine->run(task);
    searched.work += counts_work ? outcome.work : price * (nodes_per_root + outcome.nodes);
    if (counts_work && outcome.stop == Stop::limit && outcome.nodes == 0)
      searched.rows_if_stuck = task.model.row_count();
    // A dense inverse that cannot finish the first LP is the wrong tool.
    if (counts_work && !sub_mip.brief && outcome.stop == Stop::limit && outcome.bound == -infinity &&
        !task.limits.deadline.expired())
      outcome.stop = Stop::gave_up;
  }
  return outcome;
}

}  // namespace

double work_per_node(const Model& model) { return 2e-4 + 2e-8 * model.rows.nonzeros(); }

Searched search_sub_mip(const Task& parent, const SubMip& sub_mip) {
  Restriction part(parent.model, sub_mip.ranges);
  if (!sub_mip.centre.empty()) {
    // The Hamming distance: the sum of x over the zeros, and of 1 - x over the ones.
    std::vector<Entry> distance = sub_mip.centre;
    double ones = 0;
    for (auto& [j, value] : distance) {
      ones += value;
      value = 1 - 2 * value;
    }
    part.add_row(distance, sub_mip.radius - ones);
  }
  Searched searched{.work = work_per_node(parent.model)};
  const auto run = [&](Task& task) {
    if (!sub_mip.guide.empty()) task.incumbents.offer(part.project(sub_mip.guide));
    return run_engines(task, sub_mip, searched);
  };
  const Outcome outcome =
      part.search(parent, run, repair_by_completing(part.model(), parent.limits.deadline));
  searched.exhausted = outcome.stop == Stop::finished;
  return searched;
}

}  // namespace dejamip
