#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "io/lp_keywords.hpp"
#include "io/name_table.hpp"
#include "io/text_file.hpp"

namespace dejamip::io {

enum class Comparison { at_most, equal, at_least };

/// A number and the comparison that follows it, as at the start of "4 <= x".
struct LeadingSide {
  double value;
  Comparison comparison;
};

/// The tokens of an LP file. Each `take` function consumes its token if that comes next, and else nothing.
/// A returned view is valid until the next call.
class LpScanner {
 public:
  /// `columns` tells a keyword from a column of the same name.
  LpScanner(TextFile& text, const NameTable& columns) : text_(text), columns_(columns) {}

  /// The next character, on this line or a later one; zero at the end of the file.
  char peek() {
    if (at_line_end()) next_line();
    return rest_.empty() ? '\0' : rest_.front();
  }
  bool at_line_end();
  /// True before a section's keyword and at the end of the file.
  bool at_section_end() { return peek() == '\0' || (keyword_ && keyword_->text.data() == rest_.data()); }
  bool at_name();
  bool at_label();
  bool at_sign();
  bool at_arrow() { return peek() != 0 && (rest_.starts_with("->") || rest_.starts_with("<-")); }

  /// Call it `at_section_end`. Returns `none` at the end of the file.
  LpSection take_section();
  bool take(std::string_view symbol);
  /// A whole word on the current line, in any case.
  bool take_keyword(std::string_view word);
  /// The product of any run of signs.
  double take_signs();
  std::optional<double> take_number();
  /// A number with its signs, or infinity.
  std::optional<double> take_value();
  /// The same, but only if it ends its line.
  std::optional<double> take_last_value();
  std::optional<Comparison> take_comparison();
  std::optional<LeadingSide> take_leading_side();
  /// Empty if there is none.
  std::string_view take_name();
  std::string_view take_label();
  /// "S1 ::" or "S2 ::".
  std::optional<int> take_set_type();

  /// Fails with what was expected and what stands there instead.
  [[noreturn]] void expected(std::string_view what);
  /// From the comment in which CPLEX, Gurobi, PuLP and others give it.
  [[nodiscard]] const std::string& model_name() const { return model_name_; }

 private:
  void next_line();
  void read_comment(std::string_view comment);
  [[nodiscard]] bool starts_section(const LpKeyword& keyword);
  [[nodiscard]] std::size_t name_length() const;

  TextFile& text_;
  const NameTable& columns_;
  std::string_view rest_;  ///< Of the current line, without its comment.
  std::size_t indent_ = 0;
  std::optional<LpKeyword> keyword_;
  LpSection section_ = LpSection::none;
  std::size_t header_indent_ = 0;  ///< The first keyword shows how this file writes them.
  bool headers_are_lower_case_ = false;
  bool hyphens_join_names_ = false;
  std::string model_name_;
};

}  // namespace dejamip::io
