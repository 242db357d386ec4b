#pragma once
#include "engines/decomposition/formulation.hpp"
#include "model/range.hpp"

namespace dejamip::branch_price {

/// Two binary columns of a block are equal, or else not both 1.
struct Pair {
  int first, second;
  bool together;

  [[nodiscard]] bool admits(const Pattern& pattern) const {
    return together ? pattern[first] == pattern[second] : pattern[first] + pattern[second] <= 1;
  }
  bool operator==(const Pair&) const = default;
};

/// One side of a branching. Its columns are those of the group's block.
struct Decision {
  enum class Kind {
    bound,  ///< Each copy keeps a column within `range`.
    pair,   ///< Each copy obeys `pair`.
    total,  ///< A master row keeps a column's total within `range`.
    count,  ///< A master row keeps the number of copies that lie in `box` within `range`.
  };
  Kind kind;
  int group;
  Range range{};
  Pair pair{};
  std::vector<Range> box;

  [[nodiscard]] bool is_row() const { return kind >= Kind::total; }
  /// Of one that is no row.
  [[nodiscard]] bool admits(const Pattern& pattern) const;
  /// Of a row.
  [[nodiscard]] double coefficient(const Pattern& pattern) const;
};

/// Where one block's points may lie.
struct Domain {
  std::span<const double> lower, upper;
  std::span<const Pair> pairs;
};

/// The model under some decisions, and with some columns taken for good, as a dive takes them. The rows of
/// its decisions follow the formulation's.
class Subproblem {
 public:
  explicit Subproblem(const Formulation& formulation);

  void impose(const Decision& decision);
  /// Gives `count` more of the group's copies this pattern. The others' domain may then narrow beyond it.
  void take(const SharedColumn& column, int count);
  /// Narrows the integer variables by the shared rows. False if some variable has no value left.
  [[nodiscard]] bool propagate();

  [[nodiscard]] bool admits(const Pattern& pattern) const;
  [[nodiscard]] Domain domain(int group) const;
  [[nodiscard]] int copies_left(int group) const { return copies_left_[group]; }
  [[nodiscard]] std::span<const Share> taken() const { return taken_; }
  [[nodiscard]] int times_taken(const Column& column) const;
  [[nodiscard]] std::span<const Decision> added_rows() const { return rows_; }
  [[nodiscard]] int rows() const { return formulation_->rows() + static_cast<int>(rows_.size()); }
  [[nodiscard]] std::pair<double, double> sides(int row) const;
  /// The product of `duals` with a pattern's entries in every row but its convexity row.
  [[nodiscard]] double worth(const Pattern& pattern, std::span<const double> duals) const;
  /// The pattern's cost times `cost_weight`, less its worth and its convexity row's dual.
  [[nodiscard]] double reduced_cost(const Pattern& pattern, std::span<const double> duals,
                                    double cost_weight = 1) const;

 private:
  void narrow(int variable, double lower, double upper);
  /// By `sign` times the row being at most `side`.
  void propagate_side(int row, double sign, double side);

  const Formulation* formulation_;
  std::vector<double> lower_, upper_;  ///< By variable.
  std::vector<int> required_;          ///< For each group, how many integer columns cannot be zero.
  std::vector<std::vector<Pair>> pairs_;
  std::vector<Decision> rows_;
  std::vector<Share> taken_;
  std::vector<int> copies_left_;
  std::vector<double> taken_activity_;  ///< By shared row.
  bool empty_ = false, narrowed_ = false;
};

}  // namespace dejamip::branch_price
