#pragma once
#include "techniques/branching/collector.hpp"
#include "techniques/branching/form.hpp"

namespace dejamip {

/// Clones the expert, lets the clone drive a round of DAgger, and races the models and the ways to use them,
/// one change at a time. In its next turn it adjusts the leader on measured work.
class BranchingLearner final : public Learner {
 public:
  [[nodiscard]] std::string_view name() const override { return branching::part_name; }
  [[nodiscard]] double weight(Goal goal) const override { return goal == Goal::proof ? 6 : 1; }
  [[nodiscard]] bool waits(Goal goal) const override { return goal == Goal::primal; }
  Candidate inherit(const Part& earlier, const Evidence& evidence) override;
  bool experiment(const Evidence& evidence, Workbench& workbench, double until) override;
  std::optional<Candidate> propose(const Evidence& evidence) override;
  [[nodiscard]] std::vector<std::string_view> variants() const override {
    return {branching::kind_names.begin(), branching::kind_names.end()};
  }
  Candidate as_variant(Candidate held, std::string_view variant, const Evidence& evidence) override;
  void observe(const std::string& label, double gain) override;
  [[nodiscard]] std::string excuse() const override { return excuse_; }

  struct Idea {
    branching::Kind kind = branching::Kind::scorer;
    branching::Form form;
    int adjustments = 0;
  };

 private:
  [[nodiscard]] std::string label(const Idea& idea) const;
  [[nodiscard]] Study study(branching::Kind kind, const Evidence& evidence) const;
  [[nodiscard]] Candidate candidate(const Idea& idea, const Evidence& evidence);
  [[nodiscard]] Idea leader(const Evidence& evidence) const;
  [[nodiscard]] bool has_room(const Evidence& evidence);
  void clone_expert(const Evidence& evidence, Workbench& workbench, double until);
  void run_dagger(const Evidence& evidence, Workbench& workbench, double until);

  branching::Collector collector_;
  std::optional<Part> inherited_;
  int rounds_ = 0, samples_ = 0, turns_ = 0;
  bool for_native_ = false;

  Idea best_;  ///< Of those that were raced; before that, the first to race.
  double best_gain_ = -infinity;
  std::map<std::string, Idea> proposed_;
  std::optional<Idea> renewed_;  ///< The leader, with new samples or weights. It waits to be raced.
  std::size_t changes_tried_ = 0;
  int losses_ = 0, adjustments_ = 0;
  std::string excuse_;
};

}  // namespace dejamip
