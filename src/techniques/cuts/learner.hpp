#pragma once
#include "techniques/cuts/cuts.hpp"
#include "train/cut_learner.hpp"

namespace dejamip {

/// Optimises a few dense cuts, or many sparse ones, on several instances at once.
class CutsLearner final : public CutLearner {
 public:
  using CutLearner::CutLearner;

  [[nodiscard]] std::string_view name() const override { return cuts_technique.name; }

 private:
  [[nodiscard]] bool suits(const Model& model) const override;
  [[nodiscard]] std::optional<Candidate> candidate(int place, double seconds,
                                                   const TrainOptions& options) const override;
};

}  // namespace dejamip
