#include "techniques/cut_selection/cut_selection.hpp"

#include <algorithm>
#include <mutex>

#include "policy/reading.hpp"

namespace dejamip {
namespace {

constexpr int version = 1;
constexpr double no_limit = 1e9;
constexpr std::size_t most_noted = 3'000, fate_size = std::tuple_size_v<CutTraits> + 1;

void record_fates(CutSelection& selection, Plan& plan) {
  struct Fates {
    std::mutex mutex;
    std::vector<double> values;
  };
  const auto fates = std::make_shared<Fates>();
  selection.on_fate = [fates](const CutTraits& traits, bool binds) {
    const std::scoped_lock lock(fates->mutex);
    if (fates->values.size() == most_noted * fate_size) return;
    fates->values.insert(fates->values.end(), traits.begin(), traits.end());
    fates->values.push_back(binds ? 1 : 0);
  };
  plan.recorders.emplace_back([fates] {
    return Part{.name = std::string(cut_selection_technique.name),
                .tensors = {{fates_tensor, {{fates->values.size() / fate_size, fate_size}, fates->values}}}};
  });
}

}  // namespace

Part cut_selection_part(const CutSelection& selection) {
  return {.name = std::string(cut_selection_technique.name),
          .version = version,
          .tensors = {
              {"weights", {{selection.weights.size()}, {selection.weights.begin(), selection.weights.end()}}},
              {"per round", {{}, {1.0 * selection.per_round}}},
              {"longest", {{}, {std::min(selection.longest, no_limit)}}},
              {"greatest cosine", {{}, {selection.greatest_cosine}}}}};
}

int apply_cut_selection(const Part& part, const Model& model, Plan& plan) {
  require_readable(part.version == version);
  const auto selection = std::make_shared<CutSelection>(
      CutTraits{}, static_cast<int>(number(part, "per round", 1, 1e5)), number(part, "longest", 1, no_limit),
      number(part, "greatest cosine", 0, 1), plan.meter);
  const std::span<const double> weights = finite_values(part, "weights");
  require_readable(weights.size() == selection->weights.size() &&
                   std::ranges::all_of(weights, [](double weight) { return std::abs(weight) < 1e30; }));
  std::ranges::copy(weights, selection->weights.begin());
  if (model.integer_count() == 0) return 0;
  if (plan.recording) record_fates(*selection, plan);
  plan.hooks.cut_selection = selection;
  return 1;
}

}  // namespace dejamip
