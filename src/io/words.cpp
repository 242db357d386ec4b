#include "io/words.hpp"

#include <fmt/format.h>

#include <charconv>

namespace dejamip::io {

std::optional<bool> means_maximize(std::string_view word) {
  const bool maximize = equals_any_case(word.substr(0, 3), "max");
  if (!maximize && !equals_any_case(word.substr(0, 3), "min")) return {};
  for (const std::string_view ending : {"", "imize", "imise", "imum"})
    if (equals_any_case(word.substr(3), ending)) return maximize;
  return {};
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 60;
  return fmt::format("'{}{}'", text.substr(0, longest), text.size() > longest ? "..." : "");
}

std::optional<double> take_decimal(std::string_view& text) {
  if (text.empty() || !(is_digit(text.front()) || text.front() == '.')) return {};
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc::invalid_argument) return {};
  const std::string_view digits = text.substr(0, end - text.data());
  if (error == std::errc::result_out_of_range) value = digits.find('-') == digits.npos ? infinity : 0;
  text.remove_prefix(digits.size());
  return value;
}

std::optional<double> parse_number(std::string_view word) {
  const double sign = word.starts_with('-') ? -1 : 1;
  if (sign < 0 || word.starts_with('+')) word.remove_prefix(1);
  std::string_view rest = word;
  std::optional<double> value = take_decimal(rest);
  if (!value) {
    if (!equals_any_case(word, "inf") && !equals_any_case(word, "infinity")) return {};
    return sign * infinity;
  }
  if (rest.empty()) return sign * *value;

  if (rest.front() == '/') {
    rest.remove_prefix(1);
    const std::optional<double> divisor = take_decimal(rest);
    if (!divisor || !rest.empty() || !std::isnormal(*divisor)) return {};
    return sign * *value / *divisor;
  }
  if (lower_case(rest.front()) != 'd') return {};
  std::string with_e(word);
  with_e[word.size() - rest.size()] = 'e';
  rest = with_e;
  value = take_decimal(rest);
  if (!rest.empty()) return {};
  return sign * *value;
}

double require_number(const TextFile& text, std::string_view word) {
  if (const std::optional<double> value = parse_number(word)) return *value;
  const bool comma = word.find(',') != word.npos && word.find_first_not_of("+-.,0123456789eE") == word.npos;
  text.fail(fmt::format("{} is not a number{}", quote(word),
                        comma ? ": write a decimal point, and no commas" : ""));
}

double require_finite(const TextFile& text, double value) {
  if (std::abs(value) < infinite_size) return value;
  text.fail(fmt::format("the coefficient {} is infinite: it must be smaller than {}", value, infinite_size));
}

}  // namespace dejamip::io
