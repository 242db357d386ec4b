#include "techniques/cut_layers/cut_layers.hpp"

#include <algorithm>

#include "policy/reading.hpp"

namespace dejamip {
namespace {

using cuts::LayerPolicy;

constexpr int version = 1;

LayerPolicy policy_of(const Part& part) {
  require_readable(part.version == version);
  const auto whole = [&](const std::string& name, int least, int most) {
    return static_cast<int>(number(part, name, least, most));
  };
  LayerPolicy policy{whole("rounds", 1, LayerPolicy::most_cuts), whole("cuts", 1, LayerPolicy::most_cuts),
                     whole("rows", 0, LayerPolicy::most_rows), whole("columns", 1, LayerPolicy::most_columns),
                     finite_values(part, "parameters")};
  require_readable(
      policy.rounds * policy.cuts <= LayerPolicy::most_cuts &&
      policy.parameters.size() == policy.parameter_count() &&
      std::ranges::all_of(policy.parameters, [](double value) { return std::abs(value) < 1e30; }));
  return policy;
}

}  // namespace

Part cut_layers_part(const LayerPolicy& policy) {
  Part part{.name = std::string(cut_layers_technique.name), .version = version};
  for (const auto& [name, value] : {std::pair("rounds", policy.rounds),
                                    {"cuts", policy.cuts},
                                    {"rows", policy.rows},
                                    {"columns", policy.columns}})
    part.tensors[name] = {{}, {1.0 * value}};
  part.tensors["parameters"] = {{policy.parameters.size()}, policy.parameters};
  return part;
}

int apply_cut_layers(const Part& part, const Model& model, Plan& plan) {
  const LayerPolicy policy = policy_of(part);
  if (!model.is_plain() || !policy.fits(model)) return 0;
  plan.cutters.push_back({[policy](cuts::Rounds& rounds) { policy.cut(rounds); }, plan.meter});
  return policy.rounds;
}

}  // namespace dejamip
