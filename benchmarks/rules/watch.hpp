#pragma once
#include <climits>
#include <functional>
#include <numeric>

#include "engines/engine.hpp"
#include "solve/minimisation.hpp"
#include "techniques/branching/samples.hpp"

namespace dejamip::branching {

/// Looks on while an engine branches by its own rule.
class Onlooker final : public BranchingRule {
 public:
  std::function<void(BranchNode&)> on_node;
  std::function<void(int)> on_choice = [](int) {};

  BranchAdvice advise(BranchNode& node) override {
    on_node(node);
    return {};
  }
  void observe(int column) override { on_choice(column); }
  [[nodiscard]] std::unique_ptr<BranchingRule> fork() const override {
    return std::make_unique<Onlooker>(*this);
  }
};

inline void watch(const Engine& engine, const Model& user_model, Settings settings, const Deadline& deadline,
                  const Onlooker& onlooker) {
  std::vector<std::string> warnings;
  const Model model = minimisation_of(user_model, warnings);
  Incumbents incumbents(model);
  engine.run({model, incumbents, {deadline}, std::move(settings), {.branching = onlooker.fork()}});
}

/// Strong branching on every candidate, with no limit on the pivots. It has no scores if time ran out.
inline Sample exact_sample(BranchNode& node) {
  const auto count = static_cast<int>(node.candidates().size());
  Sample sample{.features = {count, 0}, .tried = std::vector<int>(count)};
  std::iota(sample.tried.begin(), sample.tried.end(), 0);
  sample.room = static_cast<float>(node.cutoff - node.objective);
  const Deadline clock;
  std::vector<BothWays<double>> gains = node.probe(sample.tried, INT_MAX);
  sample.expert_seconds = static_cast<float>(clock.elapsed());
  if (!gains.empty()) sample.set_scores(std::move(gains));
  return sample;
}

}  // namespace dejamip::branching
