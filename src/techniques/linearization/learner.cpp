#include "techniques/linearization/learner.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "reformulate/quadratic/features.hpp"
#include "train/workbench.hpp"

namespace dejamip {
namespace {

using linearization::Contest;
using quadratic::Formulation;

constexpr std::array raced{Formulation::mccormick, Formulation::compact, Formulation::convex,
                           Formulation::given};
/// Two formulations that come this near the best policy may each win on some instances.
constexpr double close_gain = -0.7;
constexpr std::size_t most_contests = 60, fewest_contests = 8;

Candidate fixed(Formulation formulation) {
  return {std::string(to_string(formulation)),
          [formulation](Examples) { return linearization::part_for(formulation); }};
}

}  // namespace

bool LinearizationLearner::has_choice(const Evidence& evidence) {
  if (!has_choice_) {
    readings_->settle_layout(evidence.examples);
    const std::optional<quadratic::Objective> objective = quadratic::Objective::of(readings_->reference());
    has_choice_ = objective && !objective->products.empty();
  }
  return *has_choice_;
}

std::vector<Candidate> LinearizationLearner::openers(const Evidence& evidence) {
  std::vector<Candidate> candidates;
  if (has_choice(evidence)) std::ranges::transform(Contest::entrants, std::back_inserter(candidates), fixed);
  return candidates;
}

bool LinearizationLearner::experiment(const Evidence& evidence, Workbench& workbench, double until) {
  const bool asked = std::ranges::count(evidence.options.keep, std::string(name()) + ".selector") > 0;
  const auto close =
      std::ranges::count_if(gains_ | std::views::values, [](double gain) { return gain > close_gain; });
  if (!has_choice(evidence) || !(asked || (proposed_ == raced.size() && close >= 2)) ||
      std::exchange(contested_, true))
    return false;
  const double cap = std::min(workbench.horizon(), 0.5 + 3 * evidence.typical_seconds);
  for (const Instance* example : evidence.examples | std::views::reverse) {
    if (contests_.size() == most_contests || workbench.now() >= until) break;
    const std::optional<Model> model = model_of(*example);
    const std::optional<quadratic::Objective> objective =
        model ? quadratic::Objective::of(*model) : std::nullopt;
    if (!objective) continue;
    std::vector<Experiment> experiments(Contest::entrants.size());
    std::ranges::transform(Contest::entrants, experiments.begin(), [&](Formulation each) {
      return Experiment{example, linearization::part_for(each), cap};
    });
    Contest& contest = contests_[example] = {quadratic::describe(*objective)};
    std::ranges::move(workbench.run(experiments), contest.runs.begin());
  }
  return true;
}

Candidate LinearizationLearner::with_selector(const Evidence& evidence) const {
  const auto fit = [this, interrupt = evidence.options.interrupt](Examples examples, const Part&) {
    return linearization::part_for(linearization::fit_selector(known_of(contests_, examples), interrupt));
  };
  return {"chosen for each instance", [](Examples) { return linearization::part_for(FormulationSelector{}); },
          Study{"selector", 1, fit}};
}

std::optional<Candidate> LinearizationLearner::propose(const Evidence& evidence) {
  if (!has_choice(evidence)) return std::nullopt;
  while (proposed_ < raced.size())
    if (Candidate next = fixed(raced[proposed_++]); next.label != evidence.held) return next;
  if (contests_.size() < fewest_contests || std::exchange(selector_proposed_, true)) return std::nullopt;
  return with_selector(evidence);
}

}  // namespace dejamip
