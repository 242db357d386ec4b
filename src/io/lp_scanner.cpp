#include "io/lp_scanner.hpp"

#include <fmt/format.h>

#include <array>

#include "io/draft.hpp"
#include "io/words.hpp"

namespace dejamip::io {
namespace {

constexpr auto npos = std::string_view::npos;

constexpr auto ends_name = [] {
  std::array<bool, 256> table{};
  for (int c = 0; c <= ' '; ++c) table[c] = true;
  for (const char c : std::string_view("+-*^<>=:[]")) table[c] = true;
  return table;
}();

bool is_one_of(char c, std::string_view characters) { return characters.find(c) != npos; }

/// The length of the bracketed index that `text` begins with, or 0 if it is not closed before a blank.
std::size_t index_length(std::string_view text) {
  const char open = text.front(), close = open == '[' ? ']' : ')';
  int depth = 0;
  for (std::size_t i = 0; i < std::min(text.size(), longest_name) && !is_blank(text[i]); ++i) {
    depth += static_cast<int>(text[i] == open) - static_cast<int>(text[i] == close);
    if (depth == 0) return i + 1;
  }
  return 0;
}

}  // namespace

bool LpScanner::at_line_end() {
  rest_ = trim_front(rest_);
  return rest_.empty();
}

void LpScanner::next_line() {
  keyword_.reset();
  std::string_view line;
  while (rest_.empty() && text_.next(line)) {
    const std::size_t comment = line.find('\\');
    if (comment != npos && section_ == LpSection::none) read_comment(trim(line.substr(comment + 1)));
    rest_ = trim(line.substr(0, comment));
    if (section_ == LpSection::none && rest_.starts_with('#')) rest_ = {};  // NEOS's header.
  }
  if (rest_.empty()) return;
  indent_ = rest_.data() - line.data();
  keyword_ = find_lp_keyword(rest_);
  if (keyword_ && !starts_section(*keyword_)) keyword_.reset();
}

void LpScanner::read_comment(std::string_view comment) {
  // Gurobi puts blanks around every operator, and leaves the hyphens in a name such as New-York.
  if (comment.starts_with("LP format - for model browsing")) hyphens_join_names_ = true;
  if (!model_name_.empty()) return;
  for (const std::string_view prefix : {"Problem name:", "Model "})
    if (comment.starts_with(prefix)) model_name_ = trim(comment.substr(prefix.size(), longest_name));
}

/// A word such as "end" or "bin" may also be a row's or a column's name. What follows it decides, and then
/// whether it is indented and capitalised like the file's first keyword.
bool LpScanner::starts_section(const LpKeyword& keyword) {
  const std::string_view word = keyword.text, after = trim_front(rest_.substr(word.size()));
  if (section_ == LpSection::none || std::ranges::any_of(word, is_blank)) return true;
  const bool aligned = indent_ == header_indent_;
  const bool in_style = aligned && (word.front() >= 'a') == headers_are_lower_case_;
  const bool is_column = columns_.contains(word);
  const bool in_objective = section_ <= LpSection::maximize;
  const bool in_place =
      keyword.section == LpSection::constraints ? in_objective : keyword.section > LpSection::maximize;

  if (after.empty() || after == ":") {
    if (!is_column) return in_style || (in_place && after.empty());
  } else if (is_one_of(after.front(), ":<>=*^") || equals_any_case(after, "free") || !in_place) {
    return false;
  } else if (is_one_of(after.front(), "+-")) {
    return !is_column &&
           (keyword.section == LpSection::constraints || (keyword.section == LpSection::bounds && in_style));
  } else if (!is_column) {
    return true;
  }
  if (aligned && section_ >= LpSection::generals && section_ <= LpSection::semiintegers)
    text_.warn("keyword", fmt::format("{} is a keyword and a column's name: read here as the {}", quote(word),
                                      in_style ? "keyword" : "column"));
  return in_style;
}

LpSection LpScanner::take_section() {
  if (peek() == '\0') return LpSection::none;
  const LpKeyword keyword = *std::exchange(keyword_, std::nullopt);
  if (keyword.section == LpSection::unsupported)
    text_.fail(fmt::format("{} ({}) are not supported", keyword.content, keyword.text));
  if (section_ == LpSection::none) {
    header_indent_ = indent_;
    headers_are_lower_case_ = keyword.text.front() >= 'a';
  }
  section_ = keyword.section;
  rest_ = trim_front(rest_.substr(keyword.text.size()));
  if (rest_.starts_with(':')) rest_.remove_prefix(1);
  if (equals_any_case(rest_.substr(0, 15), "multi-objective"))
    text_.fail("multiple objectives are not supported");
  if (section_ == LpSection::lazy_constraints && rest_.size() <= 2 && parse_number(rest_))
    rest_ = {};  // Its level.
  return section_;
}

bool LpScanner::take(std::string_view symbol) {
  if (peek() != symbol.front() || !rest_.starts_with(symbol)) return false;
  rest_.remove_prefix(symbol.size());
  return true;
}

bool LpScanner::take_keyword(std::string_view word) {
  if (at_line_end() || !equals_any_case(rest_.substr(0, name_length()), word)) return false;
  rest_.remove_prefix(word.size());
  return true;
}

bool LpScanner::at_sign() { return peek() == '+' || (peek() == '-' && !rest_.starts_with("->")); }

double LpScanner::take_signs() {
  double sign = 1;
  for (; at_sign(); rest_.remove_prefix(1))
    if (rest_.front() == '-') sign = -sign;
  return sign;
}

std::optional<double> LpScanner::take_number() {
  peek();
  const std::string_view start = rest_;
  const std::optional<double> value = take_decimal(rest_);
  if (!value || rest_.empty() || is_blank(rest_.front())) return value;
  const std::size_t length = start.size() - rest_.size();
  // 1.9D+01 is a Fortran exponent, but 2d+3 is a sum.
  const bool fortran = rest_.size() >= 4 && lower_case(rest_[0]) == 'd' && is_one_of(rest_[1], "+-") &&
                       is_digit(rest_[2]) && is_digit(rest_[3]) && start.substr(0, length).find('.') != npos;
  if (!fortran && !is_one_of(rest_.front(), ".,")) return value;
  rest_ = start;
  return require_number(text_, take_word(rest_));
}

std::optional<double> LpScanner::take_value() {
  peek();
  const std::string_view start = rest_;
  double sign = 1;
  for (; !at_line_end() && is_one_of(rest_.front(), "+-"); rest_.remove_prefix(1))
    if (rest_.front() == '-') sign = -sign;
  if (!rest_.empty()) {
    if (const std::optional<double> value = take_number()) return as_bound(sign * *value);
    if (take_keyword("inf") || take_keyword("infinity")) return sign * infinity;
  }
  rest_ = start;
  return {};
}

std::optional<double> LpScanner::take_last_value() {
  peek();
  const std::string_view start = rest_;
  if (const std::optional<double> value = take_value(); value && at_line_end()) return value;
  rest_ = start;
  return {};
}

std::optional<Comparison> LpScanner::take_comparison() {
  if (!is_one_of(peek(), "<=>")) return {};
  if (take("<=") || take("=<") || take("<")) return Comparison::at_most;
  if (take(">=") || take("=>") || take(">")) return Comparison::at_least;
  if (!take("==")) take("=");
  return Comparison::equal;
}

std::optional<LeadingSide> LpScanner::take_leading_side() {
  if (lower_case(peek()) == 'i' && columns_.contains(rest_.substr(0, name_length()))) return {};
  const std::string_view start = rest_;
  if (const std::optional<double> value = take_value(); value && !at_line_end())
    if (const std::optional<Comparison> comparison = take_comparison())
      return LeadingSide{*value, *comparison};
  rest_ = start;
  return {};
}

std::size_t LpScanner::name_length() const {
  std::size_t length = 0;
  bool balanced = true;
  while (length < rest_.size()) {
    const char c = rest_[length];
    const bool opens_index = balanced && length > 0 && (c == '[' || c == '(');
    const std::size_t index = opens_index ? index_length(rest_.substr(length)) : 0;
    if (opens_index && index == 0) balanced = false;
    const bool joins = c == '-' && hyphens_join_names_ && length > 0;
    if (index == 0 && !joins && ends_name[static_cast<unsigned char>(c)]) break;
    length += std::max<std::size_t>(index, 1);
    if (length > longest_name) break;  // Whoever keeps the name refuses it.
  }
  return length;
}

bool LpScanner::at_name() {
  const char c = peek();
  return !ends_name[static_cast<unsigned char>(c)] && !is_digit(c) && c != '/' && c != ',' && c != ';' &&
         !(c == '.' && rest_.size() > 1 && is_digit(rest_[1]));
}

std::string_view LpScanner::take_name() {
  if (!at_name()) return {};
  const std::string_view name = rest_.substr(0, name_length());
  rest_.remove_prefix(name.size());
  return name;
}

/// A label is freer than a column's name: its colon tells where it ends.
std::string_view LpScanner::take_label() {
  peek();
  std::string_view label = rest_.substr(0, name_length());
  std::string_view after = rest_.substr(label.size());
  if (!trim_front(after).starts_with(':')) {
    const std::size_t colon = first_word(rest_.substr(0, longest_name + 2)).rfind(':');
    if (colon == npos || colon < label.size()) return {};
    label = rest_.substr(0, colon);
    after = rest_.substr(label.size());
  }
  after = trim_front(after);
  if (label.empty() || !after.starts_with(':') || after.starts_with("::")) return {};
  rest_ = after.substr(1);
  return require_short(text_, label);
}

bool LpScanner::at_label() {
  peek();
  const std::string_view start = rest_;
  const bool found = !take_label().empty();
  rest_ = start;
  return found;
}

std::optional<int> LpScanner::take_set_type() {
  if (lower_case(peek()) != 's' || rest_.size() < 4 || !is_one_of(rest_[1], "12")) return {};
  const std::string_view after = trim_front(rest_.substr(2));
  if (!after.starts_with("::")) return {};
  const int type = rest_[1] - '0';
  rest_ = after.substr(2);
  return type;
}

void LpScanner::expected(std::string_view what) {
  if (peek() == '\0') text_.fail(fmt::format("expected {}, but the file ends: it was cut off", what));
  text_.fail(fmt::format("expected {}, but found {}", what, quote(rest_)));
}

}  // namespace dejamip::io
