#include "techniques/heuristics/heuristics.hpp"

#include <algorithm>

#include "techniques/heuristics/journal.hpp"

namespace dejamip {
namespace heuristics {
namespace {

class Scheduler final : public HeuristicScheduler {
 public:
  /// `journal` may be null.
  Scheduler(Schedule schedule, std::shared_ptr<Meter> meter, std::shared_ptr<Journal> journal)
      : schedule_(std::move(schedule)), meter_(std::move(meter)), journal_(std::move(journal)) {}

  [[nodiscard]] HeuristicAdvice advise(std::string_view engine, std::string_view heuristic) const override {
    const auto found = schedule_.rules.find(full_name(engine, heuristic));
    if (found == schedule_.rules.end()) return {};
    const Rule& rule = found->second;
    HeuristicAdvice advice{rule.root, rule.tree};
    if (rule.chooses_nodes())
      advice.suits = [this, &rule](const HeuristicNode& node) {
        const Deadline clock;
        const bool suits = schedule_.form.accepts(rule.weights, features_of(node));
        ++meter_->calls;
        meter_->seconds += clock.elapsed();
        return suits;
      };
    return advice;
  }

  [[nodiscard]] Interest interest() const override {
    if (!journal_) return Interest::none;
    return schedule_.extra_runs ? Interest::extra_runs : Interest::usual_runs;
  }
  void note(const HeuristicTrial& trial) override { journal_->add(trial); }
  void note(const SearchSummary& search) override { journal_->add(search); }

 private:
  Schedule schedule_;
  std::shared_ptr<Meter> meter_;
  std::shared_ptr<Journal> journal_;
};

}  // namespace
}  // namespace heuristics

int apply_heuristics(const Part& part, const Model& model, Plan& plan) {
  using namespace heuristics;
  Schedule schedule = Schedule::from_part(part);
  const auto differs = [](const auto& named) { return !named.second.is_usual(); };
  const int advice = plan.recording + std::ranges::count_if(schedule.rules, differs);
  if (advice == 0 || model.integer_count() == 0) return 0;
  std::shared_ptr<Journal> journal;
  if (plan.recording) {
    journal = std::make_shared<Journal>(schedule.extra_runs, model.maximize ? -model.offset : model.offset);
    plan.recorders.emplace_back([journal] { return journal->note().to_part(); });
  }
  plan.hooks.heuristics = std::make_shared<Scheduler>(std::move(schedule), plan.meter, journal);
  return advice;
}

}  // namespace dejamip
