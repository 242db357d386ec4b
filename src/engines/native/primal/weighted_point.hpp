#pragma once
#include <algorithm>
#include <span>
#include <vector>

#include "dejamip/model.hpp"

namespace dejamip::native {

/// A subset of 0..size-1 that is listed, and changed in constant time.
class IndexSet {
 public:
  explicit IndexSet(std::size_t size) : place_(size, -1) {}
  void set(int index, bool present) {
    if (present == (place_[index] >= 0)) return;
    if (present) {
      place_[index] = static_cast<int>(members_.size());
      members_.push_back(index);
    } else {
      members_[place_[index]] = members_.back();
      place_[members_.back()] = place_[index];
      members_.pop_back();
      place_[index] = -1;
    }
  }
  [[nodiscard]] std::span<const int> members() const { return members_; }

 private:
  std::vector<int> place_, members_;
};

/// A point within the bounds, integral where it must be, and its penalty: the weighted sum of the rows'
/// violations, each in units of the row's mean coefficient.
class WeightedPoint {
 public:
  /// Starts from the nearest such point.
  WeightedPoint(const Model& model, std::span<const double> start);

  [[nodiscard]] std::span<const double> x() const { return x_; }
  [[nodiscard]] double objective() const { return objective_; }
  [[nodiscard]] std::span<const int> violated() const { return violated_.members(); }
  /// The columns that have room to lower the objective.
  [[nodiscard]] std::span<const int> improvable() const { return improvable_.members(); }
  /// The change of activity that would satisfy a violated row.
  [[nodiscard]] double shortfall(int row) const;
  /// The wanted change of a column, rounded away from zero for an integer and cut short by the bounds.
  [[nodiscard]] double allowed_change(int column, double wanted) const {
    if (flip_[column] == 0) return clipped_change(column, wanted);
    return flip_[column] * wanted > 0 ? flip_[column] : 0;
  }
  /// The longest change in a direction (1 or -1) that keeps the satisfied rows so.
  [[nodiscard]] double free_change(int column, double direction);
  /// By how much an allowed change would lower the penalty. For a column of two values it is kept up to date.
  [[nodiscard]] double gain(int column, double change) {
    return flip_[column] != 0 ? flip_gain_[column] : summed_gain(column, change);
  }

  void move(int column, double change);
  void raise_weight(int row);
  /// Keeps this share of what each weight has gained.
  void fade_weights(double share);
  /// Clears the rounding errors that moves have left in the activities and gains.
  void recompute();

  double operations = 0;  ///< Entries touched.

 private:
  struct Row {
    double activity, lower, upper, weight;
    double reach = 0;  ///< The most that one flip changes the activity.
    [[nodiscard]] double violation(double at) const { return std::max({lower - at, at - upper, 0.0}); }
    [[nodiscard]] double gain(double at, double change) const {
      return violation(at) - violation(at + change);
    }
    [[nodiscard]] bool beyond_reach(double at) const { return at - reach >= lower && at + reach <= upper; }
  };
  [[nodiscard]] double summed_gain(int column, double change);
  void classify_row(int row);
  [[nodiscard]] double clipped_change(int column, double wanted) const;
  void classify_column(int column);

  const Model& model_;
  SparseMatrix columns_;
  std::vector<double> x_, lower_, upper_, unit_weight_;
  std::vector<double> flip_;  ///< The change to the other of two values; zero for all other columns.
  std::vector<double> flip_gain_;
  std::vector<Row> rows_;
  IndexSet violated_, improvable_;
  double objective_ = 0;
};

}  // namespace dejamip::native
