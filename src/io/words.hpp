#pragma once
#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

#include "dejamip/model.hpp"
#include "io/text_file.hpp"

namespace dejamip::io {

/// Bounds and sides of this size or more are infinite, as they are in the engines.
inline constexpr double infinite_size = 1e20;

/// Control characters count as blanks, which covers tabs, CR and the Ctrl-Z that ends a DOS file.
[[nodiscard]] inline bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }
[[nodiscard]] inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] inline char lower_case(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

[[nodiscard]] inline bool equals_any_case(std::string_view word, std::string_view keyword) {
  return std::ranges::equal(word, keyword, {}, lower_case, lower_case);
}

[[nodiscard]] inline std::string_view trim_front(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return text;
}

[[nodiscard]] inline std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return trim_front(text);
}

/// Removes the first blank-separated word from `text` and returns it; it is empty if there is none.
inline std::string_view take_word(std::string_view& text) {
  text = trim_front(text);
  std::size_t length = 0;
  while (length < text.size() && !is_blank(text[length])) ++length;
  const std::string_view word = text.substr(0, length);
  text.remove_prefix(length);
  return word;
}

[[nodiscard]] inline std::string_view first_word(std::string_view text) { return take_word(text); }

[[nodiscard]] inline double as_bound(double value) {
  return std::abs(value) >= infinite_size ? std::copysign(infinity, value) : value + 0.0;  // Drops a -0.
}

/// True for max, maximize, maximise and maximum in any case, false for their opposites, else nothing.
[[nodiscard]] std::optional<bool> means_maximize(std::string_view word);

/// The user's text in quotes, cut to a length that suits a message.
[[nodiscard]] std::string quote(std::string_view text);

/// Removes the longest unsigned decimal number from the front of `text`, in any locale.
[[nodiscard]] std::optional<double> take_decimal(std::string_view& text);

/// A whole word as a number: decimal, with a Fortran exponent (1.9D+01), a fraction or infinity. Never NaN.
[[nodiscard]] std::optional<double> parse_number(std::string_view word);

/// As `parse_number`, but a word that is no number is a fault in `text`'s current line.
[[nodiscard]] double require_number(const TextFile& text, std::string_view word);

/// Returns `value`, or fails if it is too large to be a coefficient.
double require_finite(const TextFile& text, double value);

}  // namespace dejamip::io
