#pragma once
#include <cstdint>
#include <string_view>
#include <vector>

#include "dejamip/model.hpp"
#include "io/name_table.hpp"
#include "io/text_file.hpp"

namespace dejamip::io {

inline constexpr std::size_t longest_name = 4096;

/// Returns `name`, or fails if it is longer than the limit.
[[nodiscard]] std::string_view require_short(const TextFile& text, std::string_view name);

/// Sorts the terms, adds up those on the same columns and drops zeros.
void combine_terms(std::vector<Entry>& terms);
void combine_terms(std::vector<QuadraticTerm>& terms);

/// A model while it is being read, with the rules that MPS and LP files share.
class Draft {
 public:
  explicit Draft(TextFile& text) : text_(text) {}

  /// The readers fill in the rows and the objective. The column names are kept apart until `finish`.
  Model model;

  [[nodiscard]] const NameTable& columns() const { return columns_; }
  /// A continuous column from zero up. `name` is new.
  int add_column(std::string_view name);
  /// The same with a warning: a column that appears in no row may be a typing error.
  int add_unused_column(std::string_view name);
  [[nodiscard]] int require_column(std::string_view name) const;

  void set_lower(int column, double value);
  void set_upper(int column, double value);
  void make_integer(int column);
  /// Its bounds are cut to [0, 1] at the end, so that a fixing holds wherever it stands in the file.
  void make_binary(int column);
  void make_semicontinuous(int column);
  void add_indicator(Indicator indicator);

  [[nodiscard]] Model finish() &&;

 private:
  void settle_bounds();
  void check_indicators() const;
  void check_sets();
  void move_constant_to_offset(std::string_view name);

  TextFile& text_;
  NameTable columns_;
  std::vector<bool> has_lower_, binary_;
  std::vector<std::int64_t> indicator_lines_;
};

}  // namespace dejamip::io
