#include "solve/decomposing/selector.hpp"

#include <algorithm>

#include "nn/stored.hpp"
#include "reformulate/blocks/features.hpp"
#include "solve/defaults.hpp"

namespace dejamip {
namespace {

/// Detection is cheap next to a missed win.
constexpr double least_hope = 0.15;

}  // namespace

const Selector& Selector::standard() {
  static const Selector selector = load(default_part(decomposition_part));
  return selector;
}

Selector Selector::load(const Part& part) {
  return {nn::load_forest(part, "screen", blocks::model_features().size()).value_or(nn::Forest{}),
          nn::load_forest(part, "judge", blocks::candidate_features().size()).value_or(nn::Forest{})};
}

void Selector::store(Part& part) const {
  if (!screen.roots.empty()) nn::store(screen, "screen", part);
  if (!judge.roots.empty()) nn::store(judge, "judge", part);
}

bool Selector::has_hope_for(const Model& model) const {
  return screen.probability(blocks::describe_model(model)) >= least_hope;
}

std::vector<JudgedCandidate> Selector::rank(const Model& model, std::vector<blocks::Candidate> candidates,
                                            double seconds_left) const {
  std::vector<JudgedCandidate> ranked;
  ranked.reserve(candidates.size());
  for (blocks::Candidate& candidate : candidates) {
    const double belief = judge.probability(blocks::describe_candidate(model, candidate, seconds_left));
    ranked.push_back({std::move(candidate), belief});
  }
  std::ranges::stable_sort(ranked, std::greater{}, &JudgedCandidate::belief);
  return ranked;
}

}  // namespace dejamip
