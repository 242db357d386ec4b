#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "io/draft.hpp"
#include "io/mps_line.hpp"

namespace dejamip::io {

/// The ROWS, COLUMNS, RHS and RANGES sections of an MPS file.
/// A line that fails changes nothing, so that it can be tried again in the other layout.
class MpsMatrix {
 public:
  MpsMatrix(TextFile& text, Draft& draft) : text_(text), draft_(draft) {}

  void read_row(Fields fields, bool is_user_cut);
  /// Returns true if the line starts a new column.
  bool read_entries(Fields fields);
  /// `pairs` are row names and values.
  void read_rhs(Fields pairs) { read_row_values(pairs, &Row::rhs, "right-hand side"); }
  void read_ranges(Fields pairs) { read_row_values(pairs, &Row::range, "range"); }
  /// Fails unless the fields are pairs of a declared row and a number.
  void check_pairs(Fields pairs);
  void name_objective(std::string_view name);

  [[nodiscard]] bool has_row(std::string_view name) const { return names_.contains(name); }
  [[nodiscard]] bool is_objective(std::string_view name) const;
  /// The index in the model; negative for an N row or a user cut.
  [[nodiscard]] int model_row(std::string_view name) const { return rows_[require_row(name)].index; }

  /// Puts the rows and the objective into the draft.
  void finish() &&;

 private:
  static constexpr double unset = std::numeric_limits<double>::quiet_NaN();

  struct Row {
    char type;             ///< In lower case; 'u' is a user cut.
    int index;             ///< In the model, or the complement of the index in `spare_rows_`.
    int last_column = -1;  ///< Finds repeated entries.
    double rhs = unset, range = unset;
  };

  [[nodiscard]] int require_row(std::string_view name) const;
  [[nodiscard]] int objective() const;
  void read_row_values(Fields pairs, double Row::* field, std::string_view what);
  void add_sides(const Row& row, std::string_view name);
  void take_objective();

  TextFile& text_;
  Draft& draft_;
  NameTable names_;
  std::vector<Row> rows_;
  int model_rows_ = 0;
  std::vector<std::vector<Entry>> spare_rows_;  ///< Kept until the end, since OBJNAME may come late.
  int first_n_row_ = NameTable::absent;
  std::string objective_name_;
  std::int64_t objective_name_line_ = 0;
  SparseMatrix columns_;
  int column_ = -1;
  std::vector<Entry> column_entries_, pairs_;
};

}  // namespace dejamip::io
