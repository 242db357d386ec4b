#pragma once
#include "techniques/branching/collector.hpp"
#include "techniques/branching/form.hpp"

namespace dejamip {

class BranchingLearner final : public Learner {
 public:
  [[nodiscard]] std::string_view name() const override { return branching::part_name; }
  [[nodiscard]] double weight(Goal goal) const override { return goal == Goal::proof ? 3 : 1; }
  bool experiment(const Evidence& evidence, Workbench& workbench, double until) override;
  std::optional<Candidate> propose(const Evidence& evidence) override;
  [[nodiscard]] std::vector<std::string_view> variants() const override {
    return {branching::kind_names.begin(), branching::kind_names.end()};
  }
  Candidate as_variant(Candidate held, std::string_view variant, const Evidence& evidence) override;

 private:
  Study study(branching::Kind kind, const Evidence& evidence);
  branching::Collector collector_;
  int rounds_ = 0;
};

}  // namespace dejamip
