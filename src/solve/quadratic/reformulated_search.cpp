#include "solve/quadratic/reformulated_search.hpp"

#include "engines/kept_squares.hpp"
#include "engines/verdict.hpp"

namespace dejamip {
namespace {

using quadratic::Extended;
using quadratic::Formulation;

/// Of an objective's size. The rows that define the added columns hold to 1e-6 only, so the two values of one
/// point differ a little.
constexpr double drift = 1e-6;

Search search_extended(const Task& task, const Extended& extended, const Searcher& search) {
  const int own = task.model.column_count();
  const auto pass_on = [&](const Incumbents::Solution& solution) {
    task.incumbents.offer(std::span(solution.x).first(own));
  };
  const auto mend = [&](std::span<const double> x) { return extended.lift({x.begin(), x.begin() + own}); };
  Incumbents found(extended.model, 1, mend, pass_on);
  double caught_up = infinity;
  const auto catch_up = [&] {
    if (task.incumbents.objective() >= std::min(caught_up, found.objective())) return;
    caught_up = task.incumbents.objective();
    found.offer(extended.lift(task.incumbents.best()->x));
  };
  catch_up();
  Task inner = with_model(task, extended.model, found);
  if (!inner.hooks.pseudocosts.empty()) inner.hooks.pseudocosts.resize(extended.model.column_count());
  inner.hooks.on_progress = [&](const Progress& progress) {
    if (task.hooks.on_progress) task.hooks.on_progress(progress);
    catch_up();
  };
  Search result = search(inner);
  Outcome& outcome = result.outcome;
  if (!outcome.pseudocosts.empty()) outcome.pseudocosts.resize(own);
  outcome.disputed.clear();
  const double best = task.incumbents.objective();
  if (outcome.stop == Stop::finished && best > found.objective() &&
      best - found.objective() <= drift * (1 + std::abs(best)))
    outcome.bound += best - found.objective();
  if (outcome.stop != Stop::unbounded_or_empty) outcome = judge(task, std::move(outcome));
  return result;
}

}  // namespace

Search search_reformulated(const Task& task, Formulation formulation, const Searcher& ordinary) {
  const std::optional<quadratic::Objective> objective =
      formulation == Formulation::given ? std::nullopt : quadratic::Objective::of(task.model);
  if (!objective) return ordinary(task);
  const Searcher as_given = [](Task own) {
    own.settings.clear();
    return run_on(scip_engine(), own);
  };
  const Searcher with_squares = [](Task own) {
    own.settings = kept_squares();
    return run_on(scip_engine(), own);
  };
  const bool convex = formulation == Formulation::convex;
  const std::optional<Extended> extended =
      convex ? quadratic::convexify(*objective)
             : quadratic::linearise(*objective, formulation == Formulation::compact);
  if (!extended) return as_given(task);
  Search search = search_extended(task, *extended, convex ? with_squares : ordinary);
  ++search.outcome.counts[std::string(to_string(formulation))];
  if (search.outcome.stop != Stop::gave_up) return search;
  search.given_up.clear();
  return continue_with(as_given, task, std::move(search));
}

}  // namespace dejamip
