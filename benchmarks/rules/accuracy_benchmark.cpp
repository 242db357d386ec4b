// accuracy_benchmark FOLDER POLICY...: how often each rule's best 1, 5 and 10 candidates hold one with the
// best strong-branching score, at nodes of SCIP's own search under the protocol of Gasse et al. 2019.
#include <fmt/format.h>

#include "io/io.hpp"
#include "techniques/branching/ranker.hpp"
#include "train/instances.hpp"
#include "watch.hpp"

namespace dejamip::branching {
namespace {

constexpr std::array<int, 3> tops{1, 5, 10};
constexpr int nodes_between_samples = 3, samples_per_instance = 20;
constexpr double seconds_per_instance = 20;

using Ranking = std::vector<int>;

class Tally {
 public:
  /// The rules before the models.
  static constexpr int pseudocost = 0, reliability = 1;

  void add_model(const std::filesystem::path& file) {
    const Policy policy = Policy::load(file);
    const auto part = std::ranges::find(policy.parts, part_name, &Part::name);
    if (part == policy.parts.end()) throw InputError(file.string() + " has no branching part");
    models_.push_back(Ranker::from_part(*part).value());
    names_.push_back(file.stem());
    hits_.emplace_back();
  }

  void sample(const Model& model) {
    std::vector<Ranker> rankers = models_;
    std::atomic<bool> done = false;
    const int enough = samples_ + samples_per_instance;
    int nodes = 0;
    Onlooker onlooker;
    onlooker.on_node = [&](BranchNode& node) {
      scores_.clear();
      if (nodes++ % nodes_between_samples == 0) look(node, rankers);
      done = samples_ >= enough;
    };
    onlooker.on_choice = [&](int column) { count(column); };
    watch(scip_engine(), model, {{"tree_cuts", "off"}, {"restarts", "off"}},
          Deadline(seconds_per_instance).or_when(done), onlooker);
  }

  void print() const {
    fmt::print("    Accuracy at 1, 5 and 10, on {} nodes:\n", samples_);
    for (std::size_t rule = 0; rule < names_.size(); ++rule) {
      fmt::print("    {:20}", names_[rule]);
      for (const int hits : hits_[rule]) fmt::print(" {:5.1f}", 100.0 * hits / samples_);
      fmt::print("\n");
    }
  }

 private:
  void look(BranchNode& node, std::vector<Ranker>& rankers) {
    const std::span<const BranchCandidate> candidates = node.candidates();
    const auto count = static_cast<int>(candidates.size());
    const float unit = typical_gain(candidates);
    rankings_.assign(names_.size(), {});
    list_best(
        tops.back(), count, [&](int k) { return pseudocost_score(candidates[k], unit); },
        rankings_[pseudocost]);
    for (int rule = reliability + 1; Ranker& ranker : rankers) {
      ranker.rank(node);
      list_best(tops.back(), count, [&](int k) { return ranker.choice(k); }, rankings_[rule++]);
    }
    columns_.clear();
    for (const BranchCandidate& candidate : candidates) columns_.push_back(candidate.column);
    scores_ = exact_sample(node).scores;
  }

  /// Reliability branching gives only its choice, which the others follow in the order of their pseudocosts.
  void count(int column) {
    const auto chosen = std::ranges::find(columns_, column);
    if (scores_.empty() || chosen == columns_.end()) return;
    Ranking& own = rankings_[reliability] = rankings_[pseudocost];
    std::erase(own, chosen - columns_.begin());
    own.insert(own.begin(), static_cast<int>(chosen - columns_.begin()));
    for (std::size_t rule = 0; rule < names_.size(); ++rule) {
      const Ranking& ranking = rankings_[rule];
      const auto best = std::ranges::find_if(ranking, [&](int k) { return scores_[k] > 1 - 1e-5; });
      for (std::size_t top = 0; top < tops.size(); ++top)
        hits_[rule][top] += best != ranking.end() && best - ranking.begin() < tops[top];
    }
    ++samples_;
    scores_.clear();
  }

  std::vector<Ranker> models_;
  std::vector<std::string> names_{"pseudocost", "reliability"};
  std::vector<std::array<int, tops.size()>> hits_{2};
  int samples_ = 0;
  /// Of the node that waits for SCIP's choice.
  std::vector<Ranking> rankings_;
  std::vector<int> columns_;
  std::vector<float> scores_;
};

}  // namespace
}  // namespace dejamip::branching

int main(int count, char** arguments) try {
  using namespace dejamip;
  if (count < 2) throw InputError("usage: accuracy_benchmark FOLDER POLICY...");
  branching::Tally tally;
  for (const char* policy : std::span(arguments + 2, count - 2)) tally.add_model(policy);
  for (const auto& file : list_model_files(std::array<std::filesystem::path, 1>{arguments[1]}))
    tally.sample(read_model(file));
  tally.print();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
