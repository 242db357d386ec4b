#include "techniques/linearization/linearization.hpp"

#include "nn/fitter.hpp"
#include "policy/reading.hpp"
#include "reformulate/quadratic/features.hpp"
#include "train/verdicts.hpp"

namespace dejamip {
namespace linearization {
namespace {

constexpr int version = 1;

}  // namespace

Part part_for(quadratic::Formulation formulation) {
  return {.name = std::string(linearization_part),
          .version = version,
          .fields = {{"formulation", std::string(to_string(formulation))}}};
}

Part part_for(const FormulationSelector& selector) {
  Part part{.name = std::string(linearization_part), .version = version};
  selector.store(part);
  return part;
}

double Contest::compact_gain() const { return gain_at(runs[0], runs[1], runs[0].cap); }
double Contest::linear_gain() const {
  return gain_at(runs[2], runs[compact_gain() > 0 ? 1 : 0], runs[2].cap);
}

FormulationSelector fit_selector(std::span<const Contest* const> contests, const Deadline& interrupt) {
  nn::ForestLesson linear = lesson_on(quadratic::objective_features(), 2), compact = linear;
  for (const Contest* contest : contests) {
    linear.add(contest->features, contest->linear_gain() > -least_gain, stake_of(contest->linear_gain()));
    compact.add(contest->features, contest->compact_gain() > 0, stake_of(contest->compact_gain()));
  }
  return {nn::fit(linear, interrupt), nn::fit(compact, interrupt)};
}

}  // namespace linearization

int apply_linearization(const Part& part, const Model& model, Plan& plan) {
  require_readable(part.version == linearization::version);
  const std::optional<quadratic::Objective> objective = quadratic::Objective::of(model);
  if (!objective) return 0;
  plan.formulation = part.fields.contains("formulation")
                         ? quadratic::formulation_named(part.fields.at("formulation"))
                         : FormulationSelector::load(part).choose(*objective);
  require_readable(plan.formulation.has_value());
  return 1;
}

}  // namespace dejamip
