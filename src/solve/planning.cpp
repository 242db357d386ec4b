#include "solve/planning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "solve/decomposing/choice.hpp"
#include "solve/family.hpp"
#include "solve/quadratic/selector.hpp"

namespace dejamip {
namespace {

std::string drift_warning(std::string_view how) {
  return fmt::format(
      "this model has drifted from those that the policy was trained on: {}. The policy is still "
      "used, and `dejamip train --from` brings it up to date",
      how);
}

Part without_network(Part part) {
  std::erase_if(part.tensors, [](const auto& tensor) { return tensor.first.starts_with("network."); });
  return part;
}

void apply_part(const Technique& technique, const Part& part, const Model& model, SourcedPlan& sourced,
                Result& result) {
  const Deadline clock;
  const std::shared_ptr<Meter> meter = sourced.meters.back();
  Plan advised = sourced.plan;  // A part that fails or declines leaves nothing behind.
  advised.meter = meter;
  try {
    meter->calls = technique.apply(part, model, advised);
  } catch (const InputError& error) {
    result.warnings.push_back(fmt::format("the policy's part '{}' is not used: {}", part.name, error.what()));
  }
  if (!advised.drift.empty()) result.warnings.push_back(drift_warning(std::exchange(advised.drift, {})));
  if (meter->calls > 0) sourced.plan = std::move(advised);
  meter->seconds = clock.elapsed();
  sourced.start_meters.resize(sourced.plan.primal.starts.size(), meter);
  sourced.neighbourhood_meters.resize(sourced.plan.primal.neighbourhoods.size(), meter);
}

void overrule(Plan& plan, const SolveOptions& options, Result& result) {
  if (options.engine != "auto") {
    if (plan.engine != options.engine) plan.settings.clear();
    plan.engine = options.engine;
    for (const auto& [knob, value] : options.settings) plan.settings[knob] = value;
  } else if (plan.engine != "auto" && std::ranges::count(engines(), plan.engine, &Engine::name) == 0) {
    result.warnings.push_back(
        fmt::format("the policy asks for the engine '{}', which this release lacks", plan.engine));
    plan.engine = "auto";
  }
  if (plan.engine == "auto") plan.settings.clear();
}

}  // namespace

SourcedPlan make_plan(const Model& model, const SolveOptions& options, const Policy& policy,
                      std::span<const Technique> techniques, Result& result) {
  for (const std::string& unwanted : options.without) {
    const std::string_view name = unwanted.ends_with(network_suffix) ? part_named(unwanted) : unwanted;
    if (std::ranges::count(policy.parts, name, &Part::name) +
            std::ranges::count(techniques, name, &Technique::name) ==
        0)
      result.warnings.push_back(fmt::format("there is no part '{}' to do without", name));
  }
  const bool described = !policy.family.tensors.empty();
  const Summary summary = described ? summarize(model) : Summary{};
  const std::optional<std::string> mismatch =
      described ? family_mismatch(policy.family, summary) : std::nullopt;
  if (mismatch)
    result.warnings.push_back(
        fmt::format("this model is unlike the family that the policy was trained on, so the policy is not "
                    "used: {} in training",
                    *mismatch));
  else if (const auto drift = described ? family_drift(policy.family, summary) : std::nullopt)
    result.warnings.push_back(drift_warning(*drift + " in training"));

  SourcedPlan sourced{.plan = {.seconds_left = options.deadline.remaining(), .recording = options.recording}};
  for (const Part& part : policy.parts) {
    if (part.name == estimate_part || std::ranges::count(options.without, part.name) > 0) continue;
    const auto technique = std::ranges::find(techniques, part.name, &Technique::name);
    if (technique == techniques.end()) {
      result.warnings.push_back(
          fmt::format("the policy's part '{}' is unknown to this release, and not used", part.name));
      continue;
    }
    result.parts.push_back({part.name});
    sourced.meters.push_back(std::make_shared<Meter>());
    if (mismatch || options.relax) continue;
    if (std::ranges::count(options.without, part.name + std::string(network_suffix)) > 0)
      apply_part(*technique, without_network(part), model, sourced, result);
    else
      apply_part(*technique, part, model, sourced, result);
  }
  overrule(sourced.plan, options, result);
  settle_decomposition(model, options, sourced.plan, result);
  settle_formulation(model, options, sourced.plan);
  return sourced;
}

}  // namespace dejamip
