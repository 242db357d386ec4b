#include "solve/decomposing/choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engines/branch_and_price.hpp"
#include "hooks/blocks.hpp"
#include "reformulate/blocks/arrangement.hpp"

namespace dejamip {
namespace {

constexpr std::size_t most_quick_candidates = 3;

void adopt(Decomposition decomposition, Plan& plan) {
  plan.hooks.blocks = std::make_shared<BlockAdvice>(std::move(decomposition));
}

void adopt_given(const Model& model, const Decomposition& given, Plan& plan) {
  const auto is_place = [&](int block) { return block >= Decomposition::open && block < given.blocks; };
  if (given.block_of_row.size() != model.row_count() || given.blocks < 0 ||
      !std::ranges::all_of(given.block_of_row, is_place))
    throw InputError("the decomposition does not give each of the model's rows a block, or the master");
  adopt(blocks::finished(model, given), plan);
}

/// The graph methods are slower, and run only if the quick ones find nothing that promises.
void adopt_best(const Model& model, const Deadline& deadline, Plan& plan) {
  const Selector& selector = Selector::standard();
  std::vector<JudgedCandidate> ranked =
      selector.rank(model, quick_candidates(model, deadline), plan.seconds_left);
  if (ranked.empty() || ranked.front().belief < Selector::threshold)
    ranked = selector.rank(
        model, blocks::detect(model, {.most_master_rows = most_master_rows, .deadline = deadline}),
        plan.seconds_left);
  if (!ranked.empty()) adopt(std::move(ranked.front().decomposition), plan);
}

std::optional<double> ask_selector(const Model& model, const Deadline& deadline, Plan& plan) {
  const Selector& selector = Selector::standard();
  if (!selector.has_hope_for(model)) return std::nullopt;
  std::vector<JudgedCandidate> ranked =
      selector.rank(model, quick_candidates(model, deadline), plan.seconds_left);
  if (ranked.empty() || ranked.front().belief < Selector::threshold) return std::nullopt;
  adopt(std::move(ranked.front().decomposition), plan);
  return std::min(ranked.front().belief, 0.999);
}

}  // namespace

std::vector<blocks::Candidate> quick_candidates(const Model& model, const Deadline& deadline) {
  std::vector<blocks::Candidate> found =
      blocks::detect(model, {.quick = true, .most_master_rows = most_master_rows, .deadline = deadline});
  if (found.size() > most_quick_candidates) found.resize(most_quick_candidates);
  return found;
}

void settle_decomposition(const Model& model, const SolveOptions& options, Plan& plan, Result& result) {
  const std::string_view engine = decomposition_engine().name;
  if (options.decomposition) {
    if (options.engine != "auto" && options.engine != engine)
      throw InputError("a decomposition is for the decomposition engine, not for " + options.engine);
    adopt_given(model, *options.decomposition, plan);
    if (const blocks::Outline outline(model, plan.hooks.blocks->decomposition);
        outline.master_rows + 2 * outline.linking_columns > most_master_rows)
      result.warnings.push_back(fmt::format(
          "the decomposition has {} master rows, with those that it does not list, and {} linking columns; "
          "branch-and-price takes a master of {} rows at most",
          outline.master_rows, outline.linking_columns, most_master_rows));
    if (std::exchange(plan.engine, engine) != engine) plan.settings.clear();
  }
  if (plan.engine == engine) {
    if (!plan.hooks.blocks) adopt_best(model, options.deadline, plan);
    plan.decomposing = plan.hooks.blocks && plan.hooks.blocks->decomposition.blocks > 0 ? 1 : 0;
    if (*plan.decomposing == 0 && model.is_plain()) {
      if (!options.deadline.expired())
        result.warnings.emplace_back("no blocks were found, so the model is not decomposed");
      plan.engine = "auto";
      plan.settings.clear();
    }
  } else if (options.engine != "auto" || options.relax || !model.is_plain() || model.integer_count() == 0 ||
             std::ranges::count(options.without, decomposition_part) > 0) {
    plan.decomposing = 0;
  } else if (!plan.decomposing) {
    plan.decomposing = plan.engine == "auto" ? ask_selector(model, options.deadline, plan) : 0;
  }
  if (plan.decomposing > 0) plan.primal.lazy = {};  // Blocks are given by row, and need all of theirs.
}

}  // namespace dejamip
