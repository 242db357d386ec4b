#include "io/lp_expression.hpp"

#include <fmt/format.h>

#include "io/words.hpp"

namespace dejamip::io {
namespace {

/// The format allows almost any name, so a slip would become a new column. Returns what is wrong, if
/// anything.
std::string_view slip_in(std::string_view name) {
  if (name.front() == '(' && std::ranges::count(name, '(') != std::ranges::count(name, ')'))
    return "parentheses cannot group terms; multiply them out";
  if (name.back() == ',' || name.back() == ';')
    return "names are separated by blanks, not by commas or semicolons";
  for (const std::string_view dash : {"\xE2\x88\x92", "\xE2\x80\x93", "\xE2\x80\x94"})
    if (name.starts_with(dash)) return "it begins with a typographic dash; write a plain -";
  for (const std::string_view symbol : {"\xE2\x89\xA4", "\xE2\x89\xA5"})
    if (name.find(symbol) != name.npos) return "write comparisons as <= and >=";
  for (const std::string_view invisible : {"\xE2\x80\x8B", "\xEF\xBB\xBF"})
    if (name.find(invisible) != name.npos) return "it holds an invisible character";
  return {};
}

}  // namespace

int LpExpressionReader::column(std::string_view name, bool in_sum) {
  if (const int known = draft_.columns().find(name); known != NameTable::absent) return known;
  if (const std::string_view slip = slip_in(name); !slip.empty())
    text_.fail(fmt::format("{} is not a column's name: {}", quote(name), slip));
  return in_sum ? draft_.add_column(name) : draft_.add_unused_column(name);
}

int LpExpressionReader::read_column(bool in_sum) {
  const std::string_view name = scanner_.take_name();
  if (name.empty()) scanner_.expected("a column's name");
  return column(name, in_sum);
}

Expression& LpExpressionReader::read_sum() {
  sum_.linear.clear();
  sum_.quadratic.clear();
  sum_.constant = 0;
  sum_.has_undivided_bracket = false;
  if (scanner_.at_section_end() || std::string_view("<=>").find(scanner_.peek()) != std::string_view::npos)
    return sum_;
  do read_term();
  while (scanner_.at_sign());
  if (scanner_.peek() == '*' || scanner_.peek() == '^')
    text_.fail("a product or power of columns must stand in square brackets, as in [ 4 x * y ]");
  return sum_;
}

void LpExpressionReader::read_term() {
  double value = scanner_.take_signs();
  const std::optional<double> number = scanner_.take_number();
  if (number) value *= require_finite(text_, *number);
  if (scanner_.take("[")) return read_bracket(value);
  if (number && !scanner_.take("*") && (scanner_.at_section_end() || !scanner_.at_name())) {
    sum_.constant += value;
    return;
  }
  const std::string_view name = scanner_.take_name();
  if (name.empty()) scanner_.expected("a number or a column's name");
  if (!number && equals_any_case(name, "nan") && !draft_.columns().contains(name))
    text_.fail(fmt::format("{} is not a number; for a column of that name, write 1 {}", quote(name), name));
  sum_.linear.push_back({column(name, true), value});
}

/// Reads "a x ^ 2 + b x * y ] [/ 2]". SCIP once wrote products without the star.
void LpExpressionReader::read_bracket(double factor) {
  const std::size_t begin = sum_.quadratic.size();
  while (!scanner_.take("]")) {
    if (sum_.quadratic.size() > begin && !scanner_.at_sign()) scanner_.expected("+, - or ]");
    double value = scanner_.take_signs();
    if (const std::optional<double> number = scanner_.take_number()) {
      value *= require_finite(text_, *number);
      scanner_.take("*");
    }
    const int first = read_column(true);
    int second = first;
    if (scanner_.take("^")) {
      if (scanner_.take_number() != 2) text_.fail("only squares are supported, as in x ^ 2");
    } else {
      if (!scanner_.take("*") && !scanner_.at_name())
        scanner_.expected("^ 2 or * and a column, within brackets");
      second = read_column(true);
    }
    sum_.quadratic.push_back({first, second, value});
  }
  if (scanner_.take("/")) {
    if (scanner_.take_number() != 2) text_.fail("a bracket can only be divided by 2");
    factor /= 2;
  } else if (sum_.quadratic.size() > begin) {
    sum_.has_undivided_bracket = true;
  }
  for (QuadraticTerm& term : std::span(sum_.quadratic).subspan(begin)) term.value *= factor;
}

}  // namespace dejamip::io
