#pragma once
#include <cstdint>
#include <optional>
#include <string_view>

namespace dejamip {

inline constexpr int hours_per_day = 24, hours_per_week = 7 * hours_per_day;

/// A number, a month or a date that is written in a name.
struct Numeral {
  enum class Kind : char { counter = '#', month = '%', date = '@' };
  Kind kind;
  std::int64_t value;  ///< A month counts months from the year 0, and a date counts hours from 1970.
  std::size_t length;  ///< In characters.
  bool depends_on_order = false;  ///< It may read differently with the month first and with the day first.
};

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Reads the numeral at the start of `text`, whose first character is a digit. Dates are 2027-01-02,
/// 20270102, 02.01.2027, 02Jan2027 and 2027-W01, with any of the usual separators and perhaps an hour. A
/// month is 2027-01 or 2027M01. Anything else is a counter, of 15 digits at most.
[[nodiscard]] Numeral read_numeral(std::string_view text, bool month_first);

}  // namespace dejamip
