#include "techniques/branching/recorder.hpp"

#include <random>

#include "policy/reading.hpp"

namespace dejamip::branching {
namespace {

constexpr int expert_pivots = 200;
constexpr double expert_odds = 3;
/// The nth node at a depth is sampled with probability 3 / n, and less often if it has few candidates: such
/// trees have far more nodes.
constexpr double density = 3, ample_candidates = 60;
constexpr std::size_t most_candidates = 25'000;
/// Marks the nodes that no longer hold the optimum, and is too small to change their order.
constexpr double astray = 1e-30;

class Recorder final : public BranchingRule {
 public:
  Recorder(std::shared_ptr<Journal> journal, std::optional<Ranker> driver)
      : journal_(std::move(journal)), driver_(std::move(driver)) {}

  BranchAdvice advise(BranchNode& node) override {
    const std::span<const BranchCandidate> candidates = node.candidates();
    if (!features_) begin_tree(node);
    if (driver_) driver_->rank(node);
    const float unit = typical_gain(candidates);
    const auto score = [&](int k) {
      return driver_ ? driver_->choice(k) : pseudocost_score(candidates[k], unit);
    };
    const auto count = static_cast<int>(candidates.size());
    const bool asks = count > 1 && is_due(node.depth, count);
    Sample sample{.ups = ways_to_optimum(node)};
    list_best(asks ? most_tried / 2 : 1, count, score, sample.tried);
    int choice = sample.tried.front();

    if (asks || !sample.ups.empty()) record(node, asks, sample);
    if (!driver_ && !sample.scores.empty())
      choice = std::ranges::max_element(sample.scores) - sample.scores.begin();
    branch_ = {.candidate = choice, .doubt = {astray, astray}};
    if (!sample.ups.empty()) {
      const float up = sample.ups[choice];
      branch_.doubt = {up == 0 ? 0 : astray, up == 1 ? 0 : astray};
      if (journal_->order.heads_for_optimum && up != Sample::unknown) branch_.up_first = up == 1;
    }
    if (sample.features.rows > 0) keep(std::move(sample));
    return {{&branch_, 1}};
  }

  [[nodiscard]] std::unique_ptr<BranchingRule> fork() const override {
    return std::make_unique<Recorder>(*this);
  }

 private:
  void begin_tree(BranchNode& root) {
    const NodeLp lp = root.lp();
    features_.emplace(lp);
    const std::scoped_lock lock(journal_->mutex);
    tree_ = journal_->trees.size();
    Tree& tree = journal_->trees.emplace_back();
    if (journal_->order.bulk <= 0) return;
    tree.root = std::make_shared<nn::Graph>(graph_of(lp));
    journal_->order.bulk -= nn::bulk_of(*tree.root);
  }

  bool is_due(int depth, int candidates) {
    seen_.resize(std::max<std::size_t>(seen_.size(), depth + 1));
    const double chance = density * std::min(1.0, candidates / ample_candidates) / ++seen_[depth];
    if (std::uniform_real_distribution()(random_) > chance) return false;
    const std::scoped_lock lock(journal_->mutex);
    const Order& order = journal_->order;
    const double spent = journal_->expert_seconds;
    return journal_->candidates < most_candidates &&
           (order.probes ? spent < order.head_start + expert_odds * (journal_->clock.elapsed() - spent)
                         : order.parents > 0);
  }

  /// Empty unless the node holds the optimum and the incumbent is another solution.
  std::vector<float> ways_to_optimum(BranchNode& node) const {
    const std::vector<double>& optimum = journal_->order.optimum;
    if (node.doubt > 0 || optimum.empty()) return {};
    std::vector<float> ups;
    bool differs = false;
    for (const BranchCandidate& candidate : node.candidates()) {
      const int j = node.origin(candidate.column);
      const bool known = j >= 0 && j < optimum.size();
      ups.push_back(known ? optimum[j] > candidate.value : Sample::unknown);
      differs |= known && !(std::abs(optimum[j] - candidate.incumbent) < 0.5);
    }
    if (!differs) ups.clear();
    return ups;
  }

  void add_random_candidates(int count, std::vector<int>& tried) {
    std::vector<int> others;
    for (int k = 0; k < count; ++k)
      if (std::ranges::count(tried, k) == 0) others.push_back(k);
    std::ranges::sample(others, std::back_inserter(tried), most_tried / 2, random_);
  }

  /// The state is read before the expert runs.
  void record(BranchNode& node, bool asks, Sample& sample) {
    std::unique_lock lock(journal_->mutex);
    if (journal_->candidates >= most_candidates) return;
    Order& order = journal_->order;
    const bool has_room = order.bulk > 0, with_parent = asks && order.parents-- > 0;
    lock.unlock();

    sample.features = features_->describe(node, CandidateFeatures::all);
    sample.root_columns.assign(features_->root_columns().begin(), features_->root_columns().end());
    sample.room = static_cast<float>(std::min(1e30, node.cutoff - node.objective));
    if (asks) add_random_candidates(sample.features.rows, sample.tried);
    if (with_parent || (asks && has_room)) {
      NodeLp lp = node.lp();
      if (has_room) sample.graph = std::make_shared<nn::Graph>(graph_of(lp));
      if (with_parent) sample.parent = parent_of(lp, sample.tried);
      sample.graph_columns = std::move(lp.candidates);
    }
    if (!asks || !order.probes) return;
    const Deadline clock;
    std::vector<BothWays<double>> gains = node.probe(sample.tried, expert_pivots);
    sample.expert_seconds = static_cast<float>(clock.elapsed());
    if (!gains.empty()) sample.set_scores(std::move(gains));
  }

  void keep(Sample sample) {
    const std::scoped_lock lock(journal_->mutex);
    journal_->expert_seconds += sample.expert_seconds;
    journal_->candidates += sample.features.rows;
    journal_->order.bulk -= sample.bulk();
    journal_->trees[tree_].samples.push_back(std::move(sample));
  }

  std::shared_ptr<Journal> journal_;
  std::optional<Ranker> driver_;
  std::optional<CandidateFeatures> features_;
  std::size_t tree_ = 0;
  std::vector<int> seen_;  ///< Nodes, by depth.
  std::minstd_rand random_;
  Branch branch_;
};

}  // namespace

void Order::store(Part& part) const {
  part.tensors["order"] = {{5}, {head_start, 1.0 * parents, 1.0 * probes, bulk, 1.0 * heads_for_optimum}};
  part.tensors["order.optimum"] = {{optimum.size()}, optimum};
}

std::optional<Order> Order::from_part(const Part& part) {
  if (!part.tensors.contains("order")) return std::nullopt;
  const std::vector<double> values = finite_values(part, "order");
  require_readable(values.size() == 5 && values[1] >= 0 && values[1] < 1e9);
  return Order{values[0], static_cast<int>(values[1]),          values[2] != 0,
               values[3], finite_values(part, "order.optimum"), values[4] != 0};
}

std::unique_ptr<BranchingRule> make_recorder(std::shared_ptr<Journal> journal, std::optional<Ranker> driver) {
  return std::make_unique<Recorder>(std::move(journal), std::move(driver));
}

}  // namespace dejamip::branching
