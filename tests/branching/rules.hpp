#pragma once
#include <functional>

#include "engines/engine.hpp"
#include "hooks/branching.hpp"
#include "solve/minimisation.hpp"

namespace dejamip::testing {

/// A rule made of a function. With no branches it leaves the node to the engine.
class Scripted final : public BranchingRule {
 public:
  using Script = std::function<std::vector<Branch>(BranchNode&)>;
  explicit Scripted(
      Script script, std::function<void(int)> on_choice = [](int) {})
      : script_(std::move(script)), on_choice_(std::move(on_choice)) {}

  BranchAdvice advise(BranchNode& node) override { return {branches_ = script_(node)}; }
  void observe(int column) override { on_choice_(column); }
  [[nodiscard]] std::unique_ptr<BranchingRule> fork() const override {
    return std::make_unique<Scripted>(*this);
  }

 private:
  Script script_;
  std::function<void(int)> on_choice_;
  std::vector<Branch> branches_;
};

/// Leaves either engine nothing but its tree.
inline Settings bare_tree() {
  return {{"presolve", "off"},    {"presolving", "off"}, {"cuts", "off"},
          {"separating", "off"},  {"heuristics", "off"}, {"rounding", "off"},
          {"propagation", "off"}, {"conflicts", "off"},  {"restarts", "off"}};
}

struct Searched {
  Outcome outcome;
  double objective;
};

inline Searched search_with(const Engine& engine, const Model& user_model, const BranchingRule* rule,
                            Settings settings = bare_tree()) {
  std::vector<std::string> warnings;
  const Model model = minimisation_of(user_model, warnings);
  Incumbents incumbents(model);
  Outcome outcome = engine.run({model,
                                incumbents,
                                {.gap = {0}},
                                std::move(settings),
                                {.branching = rule != nullptr ? rule->fork() : nullptr}});
  return {std::move(outcome), incumbents.objective()};
}

}  // namespace dejamip::testing
