#include "engines/propagator.hpp"

#include "engines/native/stage.hpp"
#include "engines/native/tree/domain.hpp"

namespace dejamip {
namespace native {
namespace {

constexpr int most_attempts = 12;
/// After this many, the next refuted range ends a pass.
constexpr double most_operations = 2e8;

/// One pass over a list of ranges. A checkpoint copies the whole domain, so it takes few and replays from
/// them.
class Attempt {
 public:
  explicit Attempt(const Problem& problem) : domain_(problem, workspace_), top_(workspace_.arena.mark()) {}

  /// Returns the place of a range that could neither hold nor fail to hold, if the pass ended at one. The
  /// domain is then as it was before that range.
  std::optional<std::size_t> run(std::span<const Range> ranges, const Deadline& deadline) {
    if (!domain_.propagate()) return std::nullopt;
    save();
    const std::size_t interval = 32 + ranges.size() / 64;
    for (std::size_t k = 0; k < ranges.size(); ++k) {
      const auto [j, lower, upper] = ranges[k];
      const double least = domain_.lower(j), most = domain_.upper(j);
      if (lower > most || upper < least || (lower <= least && upper >= most)) continue;
      if (!impose(ranges[k])) {
        if (deadline.expired() || workspace_.operations > most_operations) break;
        if (lower <= least && !impose({j, upper + 1, most})) return k;
        if (upper >= most && !impose({j, least, lower - 1})) return k;
      }
      if (unsaved_.size() >= interval) save();
    }
    return std::nullopt;
  }

  [[nodiscard]] const Domain& domain() const { return domain_; }

 private:
  bool impose(const Range& range) {
    if (propagate(range)) {
      unsaved_.push_back(range);
      return true;
    }
    domain_.restore(checkpoint_);
    for (const Range& accepted : unsaved_) propagate(accepted);
    if (!unsaved_.empty()) save();
    return false;
  }

  bool propagate(const Range& range) {
    domain_.tighten(range.column, range.lower, range.upper);
    return domain_.propagate();
  }

  void save() {
    workspace_.arena.rewind(top_);
    checkpoint_ = domain_.save();
    unsaved_.clear();
  }

  Workspace workspace_;
  Domain domain_;
  Arena::Mark top_;
  const std::byte* checkpoint_ = nullptr;
  std::vector<Range> unsaved_;
};

}  // namespace
}  // namespace native

struct Propagator::Root {
  explicit Root(const Model& model) : place(model.column_count()) {
    const native::Stage stage = native::arranged(native::first_stage(model));
    problem = native::make_root(stage.model, stage.model.row_count(), workspace);
    origin = stage.origin;
    for (int j = 0; j < origin.size(); ++j) place[origin[j]] = j;
  }

  native::Workspace workspace;
  native::Problem problem;
  std::vector<int> origin, place;
};

Propagator::Propagator(const Model& model) : root_(std::make_unique<Root>(model)) {}
Propagator::~Propagator() = default;

std::vector<Range> Propagator::impose(std::span<const Range> ranges, const Deadline& deadline) const {
  const native::Problem& problem = root_->problem;
  std::vector<Range> order(ranges.begin(), ranges.end());
  for (Range& range : order) range.column = root_->place[range.column];

  for (int attempts = 1;; ++attempts) {
    native::Attempt attempt(problem);
    const std::optional<std::size_t> stuck = attempt.run(order, deadline);
    // The column that earlier ones had left no value goes first next time.
    if (stuck && attempts < native::most_attempts) {
      std::rotate(order.begin(), order.begin() + *stuck, order.begin() + *stuck + 1);
      continue;
    }
    std::vector<Range> bounds;
    for (int j = 0; j < problem.integers; ++j) {
      const Range range{root_->origin[j], attempt.domain().lower(j), attempt.domain().upper(j)};
      if (range.lower > problem.box.lower[j] || range.upper < problem.box.upper[j]) bounds.push_back(range);
    }
    return bounds;
  }
}

}  // namespace dejamip
