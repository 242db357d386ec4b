#pragma once
#include <set>

#include "techniques/cut_selection/cut_selection.hpp"
#include "train/learner.hpp"

namespace dejamip {

/// Fits the odds that a cut will still bind at the end of the root. Then it climbs from the engine's own
/// rule, one change at a time: that order, the share of the cuts to keep, their number in a round, their
/// length and their angle.
class CutSelectionLearner final : public Learner {
 public:
  [[nodiscard]] std::string_view name() const override { return cut_selection_technique.name; }
  [[nodiscard]] double weight(Goal goal) const override { return goal == Goal::proof ? 1 : 0.2; }
  [[nodiscard]] bool waits(Goal) const override { return true; }
  std::optional<Collection> collect(const Evidence& evidence) override;
  std::optional<Candidate> propose(const Evidence& evidence) override;
  [[nodiscard]] std::vector<std::string_view> variants() const override { return {}; }
  [[nodiscard]] std::string excuse() const override { return excuse_; }

  struct Form {
    double kept_share =
        0;  ///< Of cuts like the recorded ones, by their odds. Zero leaves the order to the engine.
    int per_round = CutSelection{}.per_round;
    double length_share = 1;  ///< Of the recorded cuts that were binding, those that are short enough.
    double greatest_cosine = CutSelection{}.greatest_cosine;
  };

 private:
  bool collected_ = false;
  std::map<std::string, Form> forms_;  ///< By label: all that were proposed.
  std::string excuse_;
};

}  // namespace dejamip
