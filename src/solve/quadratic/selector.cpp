#include "solve/quadratic/selector.hpp"

#include <algorithm>

#include "nn/stored.hpp"
#include "reformulate/quadratic/features.hpp"
#include "solve/defaults.hpp"

namespace dejamip {

using quadratic::Formulation;
using quadratic::Objective;

const FormulationSelector& FormulationSelector::standard() {
  static const FormulationSelector selector = load(default_part(linearization_part));
  return selector;
}

FormulationSelector FormulationSelector::load(const Part& part) {
  const std::size_t features = quadratic::objective_features().size();
  return {nn::load_forest(part, "linear", features).value_or(nn::Forest{}),
          nn::load_forest(part, "compact", features).value_or(nn::Forest{})};
}

void FormulationSelector::store(Part& part) const {
  nn::store(linear, "linear", part);
  nn::store(compact, "compact", part);
}

Formulation FormulationSelector::choose(const Objective& objective, bool must_be_linear) const {
  if (objective.products.empty())
    return objective.is_linearisable() ? Formulation::mccormick : Formulation::given;
  const std::vector<float> features = quadratic::describe(objective);
  if (!must_be_linear && linear.probability(features) < 0.5) return Formulation::convex;
  return compact.probability(features) > 0.5 ? Formulation::compact : Formulation::mccormick;
}

bool can_take(const Engine& engine, const Model& model) {
  if (engine.supports(model)) return true;
  const std::optional<Objective> objective =
      &engine == &decomposition_engine() ? std::nullopt : Objective::of(model);
  return objective && engine.supports(objective->base);
}

void settle_formulation(const Model& model, const SolveOptions& options, Plan& plan) {
  // The relaxation of a formulation is not the model's, and SCIP by name runs as its own program does.
  const bool as_given = options.relax || std::ranges::count(options.without, linearization_part) > 0 ||
                        (options.engine == scip_engine().name && !plan.formulation);
  if (options.formulation && !options.relax) {
    plan.formulation = options.formulation;
    return;
  }
  const std::optional<Objective> objective = as_given ? std::nullopt : Objective::of(model);
  const bool must_be_linear = objective && objective->is_linearisable() && options.engine != "auto" &&
                              options.engine != scip_engine().name;
  const bool overruled =
      must_be_linear && (plan.formulation == Formulation::convex || plan.formulation == Formulation::given);
  if (!objective) {
    plan.formulation = Formulation::given;
  } else if (!plan.formulation || overruled) {
    plan.formulation = FormulationSelector::standard().choose(
        *objective,
        objective->is_linearisable() && plan.engine != "auto" && plan.engine != scip_engine().name);
  }
}

}  // namespace dejamip
