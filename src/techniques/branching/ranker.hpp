#pragma once
#include <optional>

#include "features/branching.hpp"
#include "nn/scorer.hpp"
#include "techniques/branching/form.hpp"

namespace dejamip::branching {

/// Runs a model on the nodes of one tree, the first of which is its root. Each thread needs a copy.
class Ranker {
 public:
  /// Nothing if the part has no network. Throws InputError for one that it cannot read.
  [[nodiscard]] static std::optional<Ranker> from_part(const Part& part);

  void rank(BranchNode& node);
  /// These are of the last node. A logit may be NaN.
  [[nodiscard]] float logit(int candidate, int output) const { return logits_[candidate * outputs + output]; }
  [[nodiscard]] float choice(int candidate) const { return logit(candidate, choice_output); }
  [[nodiscard]] double operations() const { return operations_; }

 private:
  explicit Ranker(nn::Network network);
  void run_graph_network(BranchNode& node);

  std::shared_ptr<const nn::Network> network_;
  std::optional<nn::Scorer> scorer_;
  std::optional<CandidateFeatures> features_;
  std::vector<float> logits_;
  double operations_ = 0;
};

/// The product of the gains that the pseudocosts expect.
[[nodiscard]] float pseudocost_score(const BranchCandidate& candidate, float unit);

/// Lists the `count` candidates, of `all`, with the highest `score`, best first. NaN counts as lowest.
template <class Score>
void list_best(int count, int all, const Score& score, std::vector<int>& best) {
  best.clear();
  for (int k = 0; k < all; ++k) {
    const auto value = score(k);
    auto place = best.end();
    while (place != best.begin() && (value > score(place[-1]) || std::isnan(score(place[-1])))) --place;
    if (place - best.begin() >= count) continue;
    best.insert(place, k);
    if (best.size() > count) best.pop_back();
  }
}

}  // namespace dejamip::branching
