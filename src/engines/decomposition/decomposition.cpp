#include "engines/branch_and_price.hpp"
#include "engines/decomposition/tree.hpp"
#include "engines/verdict.hpp"
#include "reformulate/blocks/detect.hpp"

namespace dejamip {
namespace {

Outcome solve(const Task& task, const BlockAdvice& advice) {
  using namespace branch_price;
  const Options options = read_options(task.settings);
  const Formulation formulation(task.model,
                                blocks::reformulate(task.model, advice.decomposition, options.merging));
  if (formulation.groups == 0 || formulation.rows() > most_master_rows) return {};
  Context context(task, options, formulation);
  Outcome outcome = search_tree(context, advice);
  outcome.counts["merged blocks"] = advice.decomposition.blocks - formulation.groups;
  return judge(task, std::move(outcome));
}

Outcome run(const Task& task) {
  if (std::optional<Outcome> settled = settle_at_sight(task)) return std::move(*settled);
  if (const auto& advice = task.hooks.blocks;
      advice && advice->decomposition.block_of_row.size() == task.model.row_count())
    return solve(task, *advice);
  std::vector<blocks::Candidate> found =
      blocks::detect(task.model, {.most_master_rows = most_master_rows, .deadline = task.limits.deadline});
  if (!found.empty()) return solve(task, {std::move(found.front().decomposition)});
  return {.stop = task.limits.deadline.expired() ? Stop::limit : Stop::gave_up};
}

}  // namespace

const Engine& decomposition_engine() {
  static const Engine engine{"decomposition",
                             [](const Model& model) { return model.is_plain(); },
                             run,
                             branch_price::knobs(),
                             {{"default", {}}}};
  return engine;
}

}  // namespace dejamip
