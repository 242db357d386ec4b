#pragma once
#include <set>
#include <string>

#include "techniques/heuristics/schedule.hpp"
#include "train/learner.hpp"

namespace dejamip {

/// Records solves in which the heuristics run far more often than usual, and races a few schedules made from
/// them. It records again if the best policy moves to an engine that it has not seen.
class HeuristicsLearner final : public Learner {
 public:
  [[nodiscard]] std::string_view name() const override { return heuristics::part_name; }
  [[nodiscard]] bool waits(Goal goal) const override { return goal == Goal::primal; }
  Candidate inherit(const Part& earlier, const Evidence& evidence) override;
  std::optional<Collection> collect(const Evidence& evidence) override;
  std::optional<Candidate> propose(const Evidence& evidence) override;
  void observe(const std::string& label, double gain) override { gains_[label] = gain; }
  [[nodiscard]] std::string excuse() const override { return excuse_; }

 private:
  [[nodiscard]] std::string label(heuristics::Form form) const;
  [[nodiscard]] Candidate candidate(heuristics::Form form, Goal goal) const;
  [[nodiscard]] std::optional<heuristics::Form> next_form(Goal goal);

  heuristics::Schedule earlier_;
  std::set<std::string> recorded_engines_;
  int round_ = 0, forms_tried_ = 0;
  /// What each candidate of this round advises; a form that advises the same is not raced.
  std::set<std::map<std::string, std::string>> raced_;
  std::map<std::string, double> gains_;
  std::string excuse_;
};

}  // namespace dejamip
