#include "techniques/cut_layers/learner.hpp"

#include <fmt/format.h>

#include <array>

namespace dejamip {
namespace {

using cuts::LayerPolicy;

constexpr std::size_t most_examples = 100;
/// Rounds, and cuts in each.
constexpr std::array<std::pair<int, int>, 2> forms{{{2, 5}, {3, 2}}};

}  // namespace

bool CutLayersLearner::suits(const Model& model) const {
  return model.column_count() <= LayerPolicy::most_columns && model.row_count() <= LayerPolicy::most_rows;
}

std::optional<Candidate> CutLayersLearner::candidate(int place, double seconds,
                                                     const TrainOptions& options) const {
  if (place >= forms.size()) return std::nullopt;
  const LayerPolicy start =
      LayerPolicy::untrained(reference(), forms[place].first, forms[place].second, options.conditions.seed);
  const std::string label = fmt::format("{} rounds of {}", start.rounds, start.cuts);
  const auto fit = [=, this, interrupt = options.interrupt, seed = options.conditions.seed](Examples examples,
                                                                                            const Part&) {
    const std::vector<Model> models = models_shaped_like(reference(), examples, most_examples);
    return cut_layers_part(cuts::train_layers(start, models, {interrupt.within(seconds), infinity}, seed));
  };
  return Candidate{label, [start](Examples) { return cut_layers_part(start); }, Study{label, seconds, fit}};
}

}  // namespace dejamip
