// A weighted local search after Feasibility Jump (Luteberget and Sartor 2023) and Local-MIP (Lin, Zou and Cai
// 2024). Each step repairs one violated row by the best of its columns, and rows that stay violated grow
// heavier. Once a solution is known, the objective must stay below it, and is repaired in the same way.
#include "engines/native/primal/local_search.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "engines/native/primal/weighted_point.hpp"
#include "model/check.hpp"

namespace dejamip::native {
namespace {

constexpr int most_sampled_columns = 60;

/// The least amount by which one solution can be better than another, or zero if there is none.
double objective_step(const Model& model) {
  for (int j = 0; j < model.column_count(); ++j)
    if (model.cost[j] != 0 && (!model.is_integer(j) || model.cost[j] != std::rint(model.cost[j]))) return 0;
  return 1;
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
        step_size_(objective_step(model)),
        last_move_(model.cost.size(), {-1000, 0}) {
    for (int j = 0; j < model.column_count(); ++j)
      if (model.cost[j] != 0 && model.lower[j] < model.upper[j]) costly_.push_back(j);
    if (cutoff < infinity) aim_below(cutoff);
  }

  LocalSearchResult run() {
    while (point_.operations < allowance_) {
      ++step_;
      point_.operations += 10;
      if (point_.violated().empty()) {
        descend();
        if (point_.objective() <= target_) record();
      }
      if (!point_.violated().empty()) {
        repair(point_.violated()[random_() % point_.violated().size()]);
        point_.raise_weights();
      } else if (costly_.empty()) {
        break;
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

  void aim_below(double value) {
    const double margin = 1e-6 * std::max(1.0, std::abs(value));
    target_ = value - margin;
    if (step_size_ > 0) target_ = std::ceil(target_ - model_.offset) - 1 + model_.offset + 1e-7;
  }

  void record() {
    point_.operations += model_.rows.nonzeros() / 4 + model_.cost.size();
    if (worst_violation(model_, point_.x()).acceptable() && model_.objective(point_.x()) <= target_) {
      best_.emplace(point_.x().begin(), point_.x().end());
      aim_below(model_.objective(*best_));
    } else {
      point_.recompute();
    }
  }

  void make(const Move& move) {
    if (move.column < 0) return;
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

  /// Moves the columns of a feasible point downhill, each as far as the rows allow.
  void descend() {
    while (point_.operations < allowance_) {
      Move best;
      for (const int j : costly_) {
        const double change = point_.free_change(j, model_.cost[j] < 0 ? 1 : -1);
        if (const double gain = -change * model_.cost[j]; gain > 1e-7 && gain < 1e12)
          consider(best, {j, change, gain});
      }
      point_.operations += costly_.size();
      if (best.column < 0) return;
      make(best);
    }
  }

  void repair(int row) {
    const auto entries = model_.rows[row];
    const double needed = point_.shortfall(row);
    const int tenure = 1 + static_cast<int>(random_() % 3);
    const bool priced = target_ < infinity;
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
      consider(best, {j, change, merit(j, change, priced)});
    }
    make(best.column < 0 || random_() % 200 == 0 ? fallback : best);
  }

  /// A move that helps the rows is rated by its help per unit of cost, and one that harms them by the harm.
  double merit(int column, double change, bool priced) {
    const double gain = point_.gain(column, change), cost = change * model_.cost[column];
    if (gain <= 0) return gain;
    return gain / (std::max(cost, 0.0) + (priced ? 1e-6 : 1e-3));
  }

  /// Lowers the objective by the move that harms the rows least per unit saved.
  void cheapen() {
    const double excess = point_.objective() - target_;
    const int tenure = static_cast<int>(random_() % 3);
    Move best;
    int sampled = 0;
    const auto& columns = point_.improvable();
    std::size_t k = random_() % std::max<std::size_t>(1, columns.size());
    for (std::size_t seen = 0; seen < columns.size() && sampled < 2 * most_sampled_columns; ++seen) {
      const int j = columns[k];
      if (++k == columns.size()) k = 0;
      ++point_.operations;
      const double change = point_.allowed_change(j, -excess / model_.cost[j]);
      if (change == 0 || undoes_recent_move(j, change, tenure)) continue;
      ++sampled;
      consider(best, {j, change, point_.gain(j, change) / (-change * model_.cost[j])});
    }
    make(best);
  }

  const Model& model_;
  std::span<const double> start_;
  WeightedPoint point_;
  std::minstd_rand random_;
  double allowance_, step_size_, target_ = infinity;
  std::int64_t step_ = 0;
  std::vector<LastMove> last_move_;
  std::vector<int> costly_;
  std::optional<std::vector<double>> best_;
};

}  // namespace

LocalSearchResult local_search(const Model& model, std::span<const double> start, double cutoff,
                               double operations, unsigned seed) {
  return LocalSearch(model, start, cutoff, operations, seed).run();
}

}  // namespace dejamip::native
