#pragma once
#include <cstdint>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace dejamip {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// Input or usage that the user can put right. The message names the file, the line and the cause.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Entry {
  int index;
  double value;
  bool operator==(const Entry&) const = default;
};

/// A list of sparse vectors, stored end to end: the rows of a matrix, or its columns.
class SparseMatrix {
 public:
  [[nodiscard]] int size() const { return static_cast<int>(start_.size()) - 1; }
  [[nodiscard]] std::size_t nonzeros() const { return entries_.size(); }
  [[nodiscard]] std::span<const Entry> operator[](int i) const {
    return {entries_.data() + start_[i], entries_.data() + start_[i + 1]};
  }
  /// `entries` has no zero and no repeated index, and does not point into this matrix.
  void append(std::span<const Entry> entries) {
    entries_.insert(entries_.end(), entries.begin(), entries.end());
    start_.push_back(entries_.size());
  }
  /// The result has `width` vectors, each in order of index.
  [[nodiscard]] SparseMatrix transposed(int width) const;
  bool operator==(const SparseMatrix&) const = default;

 private:
  std::vector<std::size_t> start_{0};
  std::vector<Entry> entries_;
};

/// A semi-continuous or semi-integer column is zero or lies within its bounds.
enum class ColumnType : std::uint8_t { continuous, integer, semicontinuous, semiinteger };

/// The term value * x[first] * x[second], with first <= second. No factor of a half is implied.
struct QuadraticTerm {
  int first;
  int second;
  double value;
  bool operator==(const QuadraticTerm&) const = default;
};

/// Quadratic terms that add to the activity of `row`.
struct QuadraticRow {
  int row;
  std::vector<QuadraticTerm> terms;
  bool operator==(const QuadraticRow&) const = default;
};

/// `row` must hold only while the binary `column` equals `active_value`.
struct Indicator {
  int row;
  int column;
  bool active_value;
  bool operator==(const Indicator&) const = default;
};

/// At most `type` (1 or 2) members are nonzero, and those are neighbours in the order of their weights.
struct SpecialOrderedSet {
  std::string name;
  int type;
  std::vector<Entry> weights;
  bool operator==(const SpecialOrderedSet&) const = default;
};

/// Optimise offset + cost.x + quadratic_cost(x) over row_lower <= rows x <= row_upper and lower <= x <=
/// upper. Columns and rows keep the order of the user's file. A missing bound is +-infinity. The name lists
/// are either complete or empty.
struct Model {
  std::string name;
  bool maximize = false;
  double offset = 0;

  std::vector<double> cost, lower, upper;
  std::vector<ColumnType> type;
  std::vector<std::string> column_names;

  SparseMatrix rows;
  std::vector<double> row_lower, row_upper;
  std::vector<std::string> row_names;

  std::vector<QuadraticTerm> quadratic_cost;
  std::vector<QuadraticRow> quadratic_rows;
  std::vector<Indicator> indicators;
  std::vector<SpecialOrderedSet> sets;

  [[nodiscard]] int column_count() const { return static_cast<int>(cost.size()); }
  [[nodiscard]] int row_count() const { return rows.size(); }
  [[nodiscard]] bool is_integer(int column) const {
    return type[column] == ColumnType::integer || type[column] == ColumnType::semiinteger;
  }
  [[nodiscard]] bool is_binary(int column) const {
    return type[column] == ColumnType::integer && lower[column] >= 0 && upper[column] <= 1;
  }
  [[nodiscard]] int integer_count() const;
  /// True if it has only linear rows, a linear objective, and continuous and integer columns.
  [[nodiscard]] bool is_plain() const;
  /// The objective in the model's own sense, with the offset.
  [[nodiscard]] double objective(std::span<const double> x) const;
  /// The given name, or x1, x2, ... and c1, c2, ... in a model without names.
  [[nodiscard]] std::string column_name(int column) const;
  [[nodiscard]] std::string row_name(int row) const;

  /// Each returns the new index. Give names to all columns (or rows) or to none.
  int add_column(double cost, double lower, double upper, ColumnType type, std::string name = {});
  int add_row(double lower, std::span<const Entry> entries, double upper, std::string name = {});

  bool operator==(const Model&) const = default;
};

[[nodiscard]] inline double dot(std::span<const Entry> entries, std::span<const double> x) {
  double sum = 0;
  for (const auto& [index, value] : entries) sum += value * x[index];
  return sum;
}

}  // namespace dejamip
