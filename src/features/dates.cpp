#include "features/dates.hpp"

#include <algorithm>
#include <chrono>

namespace dejamip {
namespace {

constexpr int first_year = 1970;
/// Without separators, a later year is more likely part of a serial number.
constexpr int last_compact_year = 2199;

/// Reads pieces off the front of a text. Each gives -1 or false, and reads nothing, if the piece is not
/// there.
struct Cursor {
  std::string_view text;
  std::size_t at = 0;

  [[nodiscard]] std::size_t digits_ahead() const {
    return std::find_if_not(text.begin() + at, text.end(), is_digit) - text.begin() - at;
  }
  std::int64_t take_digits(std::size_t count) {
    std::int64_t value = 0;
    for (; count > 0; --count) value = 10 * value + (text[at++] - '0');
    return value;
  }
  int number(std::size_t fewest_digits, std::size_t most_digits) {
    const std::size_t count = digits_ahead();
    return count >= fewest_digits && count <= most_digits ? take_digits(count) : -1;
  }
  bool one_of(std::string_view characters) {
    const bool there = at < text.size() && std::ranges::count(characters, text[at]) > 0;
    at += there;
    return there;
  }
  /// Python writes a date as (2027, 1, 2), and a file has an underscore for the blank.
  bool separator() {
    if (!one_of(",")) return one_of("-_./ ");
    one_of("_ ");
    return true;
  }
  int month_name() {
    constexpr std::string_view names = "janfebmaraprmayjunjulaugsepoctnovdec";
    if (at + 3 > text.size() || is_digit(text[at])) return -1;
    for (int month = 0; month < 12; ++month)
      if (std::ranges::equal(text.substr(at, 3), names.substr(3 * month, 3), {},
                             [](char c) { return c | 0x20; })) {
        at += 3;
        return month + 1;
      }
    return -1;
  }
};

using Day = std::optional<std::chrono::sys_days>;

Day civil_day(int year, int month, int day) {
  if (year < first_year || month < 1 || day < 1) return std::nullopt;
  const std::chrono::year_month_day date = std::chrono::year{year} / month / day;
  return date.ok() ? Day{date} : std::nullopt;
}

/// The Monday of an ISO week. The first week is that of 4 January.
Day monday_of(int year, int week) {
  const Day fourth = civil_day(year, 1, 4);
  if (!fourth || week < 1 || week > 53) return std::nullopt;
  return *fourth - (std::chrono::weekday{*fourth} - std::chrono::Monday) + std::chrono::weeks{week - 1};
}

Day compact_day(Cursor& cursor) {
  const int year = cursor.take_digits(4), month = cursor.take_digits(2), day = cursor.take_digits(2);
  return year <= last_compact_year ? civil_day(year, month, day) : std::nullopt;
}

Day year_first_day(Cursor& cursor) {
  const int year = cursor.take_digits(4);
  cursor.separator();
  if (cursor.one_of("Ww")) return monday_of(year, cursor.number(1, 2));
  const int month = std::max(cursor.month_name(), cursor.number(1, 2));
  cursor.separator();
  return civil_day(year, month, cursor.number(1, 2));
}

Day year_last_day(Cursor& cursor, bool month_first, bool& depends_on_order) {
  int day = cursor.number(1, 2);
  cursor.separator();
  int month = cursor.month_name();
  const bool named = month > 0;
  if (!named) month = cursor.number(1, 2);
  cursor.separator();
  const int year = cursor.number(4, 4);
  depends_on_order = !named && month > 0 && year >= first_year;
  if (depends_on_order && month_first) std::swap(day, month);
  return civil_day(year, month, day);
}

/// Two digits, alone or with minutes and seconds, which are left unread. Zero if there is no hour.
int read_hour(Cursor& cursor) {
  Cursor ahead = cursor;
  ahead.one_of("T_- ");
  const std::size_t digits = ahead.digits_ahead();
  if (digits != 2 && digits != 4 && digits != 6) return 0;
  const int hour = ahead.take_digits(2);
  if (hour >= hours_per_day) return 0;
  cursor = ahead;
  return hour;
}

std::optional<Numeral> read_month(Cursor cursor) {
  const int year = cursor.number(4, 4);
  if (year < first_year || !cursor.one_of("-M")) return std::nullopt;
  const int month = cursor.number(2, 2);
  if (month < 1 || month > 12) return std::nullopt;
  return Numeral{Numeral::Kind::month, 12 * year + month - 1, cursor.at};
}

}  // namespace

Numeral read_numeral(std::string_view text, bool month_first) {
  Cursor cursor{text};
  const std::size_t digits = cursor.digits_ahead();
  bool depends_on_order = false;
  Day day;
  if (digits <= 2 && text.size() >= 8)
    day = year_last_day(cursor, month_first, depends_on_order);
  else if (digits == 4)
    day = year_first_day(cursor);
  else if (digits >= 8 && digits <= 14 && digits % 2 == 0)
    day = compact_day(cursor);
  if (day) {
    const std::int64_t hours = day->time_since_epoch().count() * hours_per_day + read_hour(cursor);
    return {Numeral::Kind::date, hours, cursor.at, depends_on_order};
  }
  if (const std::optional<Numeral> month = read_month({text})) return *month;
  const std::size_t length = std::min<std::size_t>(digits, 15);
  return {Numeral::Kind::counter, Cursor{text}.take_digits(length), length, depends_on_order};
}

}  // namespace dejamip
