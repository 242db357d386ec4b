#include "train/cut_learner.hpp"

namespace dejamip {
namespace {

/// Of the budget, for one fit.
constexpr double fitting_share = 0.015;

}  // namespace

std::optional<Candidate> CutLearner::propose(const Evidence& evidence) {
  if (proposed_ == 0 && excuse_.empty()) {
    if (!readings_->settle_layout(evidence.examples) ||
        models_shaped_like(reference(), evidence.examples, 2).size() <
            std::min<std::size_t>(2, evidence.examples.size())) {
      excuse_ = "the instances are not linear models with their nonzeros in the same places";
    } else if (reference().integer_count() == 0 || !suits(reference())) {
      excuse_ = reference().integer_count() == 0 ? "the instances have no integers"
                                                 : "the instances are too large for it";
    }
  }
  const bool decomposed = evidence.engine == decomposition_engine().name && !evidence.options.keeps(name());
  if (decomposed && proposed_ == 0 && excuse_.empty())
    excuse_ = "the solves are decomposed, and the master takes no cuts";
  if (!excuse_.empty() || harmful_ || decomposed) return std::nullopt;
  return candidate(proposed_++, fitting_share * evidence.options.budget, evidence.options);
}

}  // namespace dejamip
