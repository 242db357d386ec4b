#include "features/layout.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <ctime>
#include <functional>
#include <set>

#include "families/families.hpp"

namespace dejamip {
namespace {

using Period = std::function<std::string(int)>;
using Cost = std::function<double(int person, int period)>;

/// Counts hours from Monday, 28 December 2026, and writes them as the C library does.
Period written(const char* format, int hours_each = 24) {
  return [=](int period) {
    const std::time_t seconds = 1'798'416'000 + 3600L * hours_each * period;
    std::string text(64, '\0');
    text.resize(std::strftime(text.data(), text.size(), format, std::gmtime(&seconds)));
    return text;
  };
}
const Period iso = written("%F");
const Period counter = [](int period) { return fmt::format("t{}", 90 + period); };

/// A column for each person and period, period by period, and a row for each period.
Model plan(
    const Period& name, int first, int length, const std::vector<int>& people,
    const Cost& cost = [](int, int) { return 1; }) {
  Model model;
  for (int period = first; period < first + length; ++period) {
    std::vector<Entry> staff;
    staff.reserve(people.size());
    for (const int person : people)
      staff.push_back({model.add_column(cost(person, period), 0, 1, ColumnType::integer,
                                        fmt::format("work[p{:02},{},night]", person, name(period))),
                       1});
    model.add_row(1, staff, infinity, fmt::format("cover[{}]", name(period)));
  }
  return model;
}

Layout through_a_file(const Model& model) {
  Part part{.name = "part"};
  Layout::of(model).store(part);
  return Layout::load(Policy::decode(Policy{{part}}.encode(), "layout").parts.at(0));
}

/// The name in `today` that each column of `old` is paired with; empty if it is absent.
std::vector<std::string> partners(const Model& old, const Model& today) {
  std::vector<std::string> names;
  const Match found = match(through_a_file(old), today).value();
  names.reserve(found.columns.size());
  for (const int j : found.columns) names.push_back(j == Match::absent ? "" : today.column_names[j]);
  return names;
}

const std::vector<int> five{1, 2, 3, 4, 5};

TEST(RollingNames, EveryFormOfDateOrPeriodMatchesMonthsLaterThoughStaffHaveChanged) {
  std::vector<Period> forms{
      counter, [](int period) { return fmt::format("w{}", (period + 45) % 52 + 1); },
      [](int period) { return fmt::format("{}-{:02}", 2026 + period / 12, period % 12 + 1); },
      written("%G-W%V", 168)};
  for (const char* format : {"%F", "%Y%m%d", "%Y_%m_%d", "%d%b%Y", "%d-%b-%Y", "%d.%m.%Y", "%m/%d/%Y",
                             "%Y/%-m/%-d", "date(%Y,_%-m,_%-d)", "%F_06:00:00"})
    forms.push_back(written(format));
  for (const char* format : {"%FT%H", "%Y%m%d%H", "%Y%m%d_%H%M", "%d.%m.%Y_%H:%M"})
    forms.push_back(written(format, 12));
  for (const Period& form : forms) {
    SCOPED_TRACE(form(0));
    const Model old = plan(form, 0, 14, five), today = plan(form, 126, 14, {2, 3, 9, 4, 5, 6});
    std::vector<std::string> expected = plan(form, 126, 14, five).column_names;
    for (std::size_t k = 0; k < expected.size(); k += 5) expected[k] = "";
    EXPECT_EQ(partners(old, today), expected);
    EXPECT_EQ(match(Layout::of(old), today)->rows.at(13), 13);
  }
}

TEST(RollingNames, DatesKeepTheirWeekdayAndTheEndsOfTheHorizonMeet) {
  const Model old = plan(iso, 0, 14, {1});
  for (const int later : {1, 3, 6, 100, 103, -50}) {
    const Match found = match(Layout::of(old), plan(iso, later, 14, {1})).value();
    for (int day = 0; day < 14; ++day)
      EXPECT_EQ((later + found.columns[day] - day) % 7, 0) << later << ' ' << day;
    EXPECT_EQ(std::set(found.columns.begin(), found.columns.end()).size(), 14);
    EXPECT_EQ(found.rows, found.columns);
  }
  EXPECT_EQ(partners(old, plan(iso, 1, 14, {1})).at(5), old.column_names[5])
      << "the same date, where it recurs";
}

TEST(RollingNames, AShortHorizonMatchesByPlaceAndAnHourlyOneByTheHour) {
  EXPECT_EQ(match(Layout::of(plan(iso, 0, 3, {1})), plan(iso, 100, 3, {1, 2}))->columns,
            (std::vector{0, 2, 4}));
  const Period hourly = written("%FT%H", 1);
  const Match found = match(Layout::of(plan(hourly, 0, 24, {1})), plan(hourly, 1001, 24, {1})).value();
  for (int hour = 0; hour < 24; ++hour) EXPECT_EQ((1001 + found.columns[hour]) % 24, hour);
}

TEST(RollingNames, TheDataTellWhetherToFollowThePeriodOrThePlaceInTheHorizon) {
  const auto wild = [](int person, int k) { return 1.0 + (person * 31 + k * k * 17) % 97; };
  for (const Period& form : {iso, counter}) {
    const Model old = plan(form, 0, 28, five, wild);
    EXPECT_EQ(partners(old, plan(form, 1, 28, five, wild)).at(50), old.column_names[50]);
    const Model by_place =
        plan(form, 1, 28, five, [&](int person, int period) { return wild(person, period - 1); });
    EXPECT_EQ(partners(old, by_place), by_place.column_names);
  }
}

TEST(RollingNames, IdentifiersThatLookLikeCountersOrDatesKeepTheirExactMatch) {
  const Period serial = [](int k) { return std::to_string(20'270'101 + k); };
  for (const Period& form : {counter, serial}) {
    const Model old = plan(form, 0, 10, five);
    std::vector<std::string> expected = old.column_names;
    std::fill_n(expected.begin(), 10, "");
    EXPECT_EQ(partners(old, plan(form, 2, 10, five)), expected);
  }
}

TEST(RollingNames, ManyColumnsWithoutADateDoNotHideThoseWithOne) {
  Model old = plan(iso, 0, 7, {1}), today = plan(iso, 70, 7, {1});
  for (Model* model : {&old, &today})
    for (int k = 0; k < 30; ++k) model->add_column(1, 0, 1, ColumnType::integer, fmt::format("open_{}", k));
  EXPECT_EQ(partners(old, today), today.column_names);
}

TEST(RollingNames, RostersOfAnotherYearMatchNurseByNurseOnTheSameWeekday) {
  const std::vector size{24, 14, 1};
  const Model old = generate("rostering", size, 1, 0), today = generate("rostering", size, 2, 3);
  const std::vector<std::string> names = partners(old, today);
  const auto weekday = [](const std::string& name) {
    std::tm date{};
    strptime(name.c_str() + name.find(',') + 1, "%F", &date);
    return date.tm_wday;
  };
  int paired = 0, gone = 0;
  for (int k = 0; k < old.column_count(); ++k) {
    const std::string &name = old.column_names[k], nurse = name.substr(0, name.find(','));
    if (!name.starts_with("work")) continue;
    const bool stays =
        std::ranges::any_of(today.column_names, [&](const auto& any) { return any.starts_with(nurse); });
    ++(stays ? paired : gone);
    ASSERT_EQ(names[k].starts_with(nurse), stays) << name;
    EXPECT_TRUE(stays ? weekday(names[k]) == weekday(name) : names[k].empty()) << name;
  }
  EXPECT_GT(gone, 0);
  EXPECT_GT(paired, 2 * gone);
  EXPECT_TRUE(related(old, today));
}

TEST(RollingNames, ALayoutOfTheFirstReleaseMatchesEqualNamesOrPositionsAlone) {
  Layout layout = Layout::of(plan(iso, 0, 4, {1}));
  layout.rolling_columns = layout.rolling_rows = {};
  EXPECT_EQ(match(layout, plan(iso, 1, 4, {1}))->columns, (std::vector{Match::absent, 0, 1, 2}));
  EXPECT_EQ(match(layout, plan(iso, 99, 4, {1}))->columns, (std::vector{0, 1, 2, 3}));
  EXPECT_FALSE(match(layout, plan(iso, 99, 5, {1})));
}

TEST(RollingNames, OddNamesAreHarmlessAndABrokenLayoutIsRefused) {
  Model old, today;
  for (const std::string name :
       {"9", "2027", "2027-", "2027-W", "2027-13-45", "99999999999999999999999999999999", "31Feb2027", "1.1.",
        "20270102T", "9999-12-31T23", "\xff\x31"}) {
    old.add_column(1, 0, 1, ColumnType::integer, name);
    today.add_column(1, 0, 1, ColumnType::integer, name);
  }
  today.add_column(1, 0, 1, ColumnType::integer, "new");
  EXPECT_EQ(partners(old, today), old.column_names);

  Part part;
  Layout::of(old).store(part);
  std::vector broken(3, part);
  broken[0].tensors["column keys"].values[0] = 1e300;
  broken[1].tensors["column traits"].values.pop_back();
  broken[2].tensors["column fields"].values.pop_back();
  for (const Part& one : broken) EXPECT_THROW((void)Layout::load(one), InputError);
}

}  // namespace
}  // namespace dejamip
