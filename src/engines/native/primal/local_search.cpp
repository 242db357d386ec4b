// A weighted local search after Feasibility Jump (Luteberget and Sartor 2023) and Local-MIP (Lin, Zou and Cai
// 2024). Each step repairs one violated row by the best of its columns, and rows that stay violated grow
// heavier. Once a solution is known, the objective must stay below it, and is repaired in the same way.
#include "engines/local_search.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "engines/native/primal/weighted_point.hpp"
#include "model/check.hpp"

namespace dejamip::native {
namespace {

constexpr int most_sampled_columns = 250;
constexpr std::size_t most_raised_rows = 5;
constexpr int shortest_episode = 400;

/// The greatest objective that counts as an improvement on `value`.
double target_below(double value, const Model& model) {
  if (std::isinf(value)) return value;
  const double target = value - 1e-7 * std::max(1.0, std::abs(value));
  for (int j = 0; j < model.column_count(); ++j)
    if (model.cost[j] != 0 && (!model.is_integer(j) || model.cost[j] != std::rint(model.cost[j])))
      return target;
  return std::min(target, std::floor(target - model.offset) + model.offset + 1e-6);
}

class LocalSearch {
 public:
  LocalSearch(const Model& model, std::span<const double> start, double cutoff, double operations,
              unsigned seed)
      : model_(model),
        start_(start),
        point_(model, start),
        random_(seed + 1),
        allowance_(operations),
        target_(target_below(cutoff, model)),
        last_move_(model.cost.size(), {-1000, 0}) {}

  LocalSearchResult run() {
    while (point_.operations < allowance_) {
      if (++step_ > episode_end_) begin_episode();
      point_.operations += 10;
      if (feasible()) {
        descend();
        if (point_.objective() <= target_) record();
        if (feasible() && point_.improvable().empty()) break;
      }
      if (!feasible()) {
        repair(point_.violated()[random_() % point_.violated().size()]);
        raise_weights();
        // Every other episode regains feasibility before it lowers the objective again.
        if (feasible() ? point_.objective() <= target_ : episode_ % 2 == 0) continue;
      }
      for (int tries = 0; tries < 3 && point_.objective() > target_; ++tries) cheapen();
    }
    return {std::move(best_), point_.operations};
  }

 private:
  struct Move {
    int column = -1;
    double change = 0, merit = -infinity;
  };
  struct LastMove {
    std::int64_t step;
    double change;
  };

  [[nodiscard]] bool feasible() const { return point_.violated().empty(); }
  /// Strictly between zero and one.
  double uniform() { return static_cast<double>(random_() % 1000 + 1) / 1002; }

  /// Returns to the best point or to a random rounding of the start, with lighter weights and a new pull.
  /// Most episodes are short, and a few ever longer.
  void begin_episode() {
    ++episode_;
    episode_end_ = step_ + shortest_episode * (episode_ & -episode_) + model_.row_count() / 2;
    pull_ = episode_ == 1 ? 0.3 : 0.7 * uniform();
    if (episode_ == 1 || target_ == infinity) return;
    const bool from_best = best_ && episode_ % 3 != 0;
    for (int j = 0; j < model_.column_count(); ++j) {
      double value = from_best ? (*best_)[j] : start_[j];
      if (model_.is_integer(j)) value = std::floor(value + uniform());
      if (const double wanted = value - point_.x()[j]; std::abs(wanted) > 1e-9)
        make({j, point_.allowed_change(j, wanted)});
    }
    point_.fade_weights(0.5);
  }

  void record() {
    point_.operations += 0.25 * model_.rows.nonzeros() + model_.cost.size();
    if (worst_violation(model_, point_.x()).acceptable() && model_.objective(point_.x()) <= target_) {
      best_.emplace(point_.x().begin(), point_.x().end());
      target_ = target_below(model_.objective(*best_), model_);
    } else {
      point_.recompute();
    }
  }

  void make(const Move& move) {
    if (move.change == 0) return;
    point_.move(move.column, move.change);
    last_move_[move.column] = {step_, move.change};
  }

  [[nodiscard]] bool undoes_recent_move(int column, double change, int tenure) const {
    return step_ - last_move_[column].step <= tenure && change * last_move_[column].change < 0;
  }

  /// Ties go to the column that has rested longest.
  void consider(Move& best, const Move& move) const {
    if (move.merit > best.merit || (move.merit == best.merit && best.column >= 0 &&
                                    last_move_[move.column].step < last_move_[best.column].step))
      best = move;
  }

  /// The longest move of a column that lowers the objective and keeps the point feasible.
  Move downhill(int column) {
    const double change = point_.free_change(column, model_.cost[column] < 0 ? 1 : -1);
    const double gain = -change * model_.cost[column];
    ++point_.operations;
    return gain > 1e-7 && gain < 1e12 ? Move{column, change, gain} : Move{};
  }

  /// Moves the columns of a feasible point downhill, those that gain most first.
  void descend() {
    do {
      descents_.clear();
      for (const int j : point_.improvable())
        if (const Move move = downhill(j); move.change != 0) descents_.push_back(move);
      std::ranges::sort(descents_, std::greater(), &Move::merit);
      for (const Move& move : descents_) make(downhill(move.column));
    } while (!descents_.empty() && point_.operations < allowance_);
  }

  void raise_weights() {
    const auto violated = point_.violated();
    const std::size_t first = random_();
    for (std::size_t k = 0; k < std::min(violated.size(), most_raised_rows); ++k)
      point_.raise_weight(violated[(first + k) % violated.size()]);
  }

  /// Above one for a move towards the start, and below one for a move away.
  [[nodiscard]] double pull(int column, double change) const {
    const double offset = point_.x()[column] - start_[column];
    if (!std::isfinite(offset)) return 1;
    return 1 + pull_ * (std::abs(offset) - std::abs(offset + change)) / std::abs(change);
  }

  void repair(int row) {
    const auto entries = model_.rows[row];
    const double needed = point_.shortfall(row);
    const int tenure = 1 + static_cast<int>(random_() % 3);
    Move best, fallback;
    int sampled = 0;
    std::size_t k = random_() % std::max<std::size_t>(1, entries.size());
    for (std::size_t seen = 0; seen < entries.size() && sampled < most_sampled_columns; ++seen) {
      const auto [j, value] = entries[k];
      if (++k == entries.size()) k = 0;
      ++point_.operations;
      const double change = point_.allowed_change(j, needed / value);
      if (change == 0) continue;
      if (fallback.column < 0) fallback = {j, change};
      if (undoes_recent_move(j, change, tenure)) continue;
      ++sampled;
      consider(best, {j, change, merit(j, change)});
    }
    make(best.column < 0 || random_() % 200 == 0 ? fallback : best);
  }

  /// A move that helps the rows is rated by its help per unit of cost, and one that harms them by the harm.
  double merit(int column, double change) {
    const double gain = point_.gain(column, change), cost = change * model_.cost[column];
    if (gain <= 0) return gain;
    return pull(column, change) * gain / (std::max(cost, 0.0) + 1e-6);
  }

  /// Lowers the objective by the move that harms the rows least per unit saved.
  void cheapen() {
    // Aiming a little lower keeps continuous columns from creeping down by the least step that counts.
    const double excess = point_.objective() - target_ + 1e-4 * std::abs(target_);
    const int tenure = static_cast<int>(random_() % 3);
    Move best;
    int sampled = 0;
    const auto columns = point_.improvable();
    std::size_t k = random_() % std::max<std::size_t>(1, columns.size());
    for (std::size_t seen = 0; seen < columns.size() && sampled < 2 * most_sampled_columns; ++seen) {
      const int j = columns[k];
      if (++k == columns.size()) k = 0;
      ++point_.operations;
      const double change = point_.allowed_change(j, -excess / model_.cost[j]);
      if (change == 0 || undoes_recent_move(j, change, tenure)) continue;
      ++sampled;
      consider(best, {j, change, point_.gain(j, change) / (-change * model_.cost[j] * pull(j, change))});
    }
    make(best);
  }

  const Model& model_;
  std::span<const double> start_;
  WeightedPoint point_;
  std::minstd_rand random_;
  double allowance_, target_;
  std::int64_t step_ = 0, episode_ = 0, episode_end_ = 0;
  double pull_ = 0;
  std::vector<LastMove> last_move_;
  std::vector<Move> descents_;
  std::optional<std::vector<double>> best_;
};

}  // namespace

LocalSearchResult local_search(const Model& model, std::span<const double> start, double cutoff,
                               double operations, unsigned seed) {
  return LocalSearch(model, start, cutoff, operations, seed).run();
}

}  // namespace dejamip::native
