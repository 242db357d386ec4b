#include "techniques/branching/branching.hpp"

#include "techniques/branching/recorder.hpp"

namespace dejamip {
namespace branching {
namespace {

/// A candidate whose logit is this far below the best is not worth strong branching.
constexpr float shortlist_margin = 2;
constexpr double surest_logit = 8;

class LearnedRule final : public BranchingRule {
 public:
  LearnedRule(Form form, Ranker ranker, std::shared_ptr<Meter> meter)
      : form_(std::move(form)), ranker_(std::move(ranker)), meter_(std::move(meter)) {}
  LearnedRule(const LearnedRule&) = delete;
  LearnedRule& operator=(const LearnedRule&) = delete;
  /// Threads would contend for the meter at every node.
  ~LearnedRule() override {
    meter_->calls += calls_;
    meter_->seconds += seconds_;
  }

  BranchAdvice advise(BranchNode& node) override {
    if (node.depth > form_.depth) return {};
    const Deadline clock;
    const std::span<const BranchCandidate> candidates = node.candidates();
    ranker_.rank(node);
    list_best(
        node.depth <= form_.shortlist_depth ? form_.shortlist : 1, static_cast<int>(candidates.size()),
        [&](int k) { return ranker_.choice(k); }, best_);
    const double step = form_.doubt > 0 ? form_.doubt * typical_gain(candidates) : 0;
    branches_.clear();
    for (const int k : best_)
      if (ranker_.choice(k) >= ranker_.choice(best_.front()) - shortlist_margin)
        branches_.push_back(branch_on(k, node.doubt, step));
    ++calls_;
    seconds_ += clock.elapsed();
    return {branches_, ranker_.operations()};
  }

  [[nodiscard]] std::unique_ptr<BranchingRule> fork() const override {
    return std::make_unique<LearnedRule>(form_, ranker_, meter_);
  }

 private:
  [[nodiscard]] Branch branch_on(int candidate, double doubt, double step) const {
    Branch branch{.candidate = candidate, .doubt = {doubt, doubt}};
    const double up = form_.towards_optimum * ranker_.logit(candidate, optimum_output) +
                      form_.towards_cheaper * ranker_.logit(candidate, balance_output);
    if (!form_.picks_child() || std::isnan(up)) return branch;
    branch.up_first = up > 0;
    branch.doubt[up <= 0] += step * std::min(std::abs(up), surest_logit);
    return branch;
  }

  Form form_;
  Ranker ranker_;
  std::shared_ptr<Meter> meter_;
  std::vector<int> best_;
  std::vector<Branch> branches_;
  std::int64_t calls_ = 0;
  double seconds_ = 0;
};

}  // namespace
}  // namespace branching

int apply_branching(const Part& part, const Model& model, Plan& plan) {
  using namespace branching;
  std::optional<Ranker> ranker = Ranker::from_part(part);
  if (model.integer_count() == 0) return 0;
  if (std::optional<Order> order = Order::from_part(part)) {
    const auto journal = std::make_shared<Journal>(*std::move(order));
    plan.hooks.branching = make_recorder(journal, std::move(ranker));
    plan.recorders.emplace_back([journal] {
      std::erase_if(journal->trees, [](const Tree& tree) { return tree.samples.empty(); });
      return to_part(journal->trees);
    });
    return 1;
  }
  if (!ranker) return 0;
  plan.hooks.branching = std::make_shared<LearnedRule>(Form::from_part(part), *std::move(ranker), plan.meter);
  return 1;
}

}  // namespace dejamip
