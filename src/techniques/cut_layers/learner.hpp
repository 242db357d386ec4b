#pragma once
#include "techniques/cut_layers/cut_layers.hpp"
#include "train/cut_learner.hpp"

namespace dejamip {

class CutLayersLearner final : public CutLearner {
 public:
  using CutLearner::CutLearner;

  [[nodiscard]] std::string_view name() const override { return cut_layers_technique.name; }

 private:
  [[nodiscard]] bool suits(const Model& model) const override;
  [[nodiscard]] std::optional<Candidate> candidate(int place, double seconds,
                                                   const TrainOptions& options) const override;
};

}  // namespace dejamip
