#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "families/generators.hpp"

namespace dejamip::generators {
namespace {

enum Shift { early, late, night };
constexpr std::array shifts{early, late, night};
constexpr std::array shift_names{"early", "late", "night"};
constexpr std::array<double, 3> share_of_work{0.42, 0.35, 0.23};
constexpr int saturday = 5, longest_run = 5;
constexpr double agency_cost = 480, no_senior_cost = 250, overtime_premium = 90, idle_cost = 200,
                 lone_shift_cost = 20;

/// Day 0 is Monday, 5 January 2026.
std::string date(int day) {
  using namespace std::chrono;
  const year_month_day civil{sys_days{year{2026} / January / 5} + days{day}};
  return fmt::format("{}-{:02}-{:02}", int{civil.year()}, unsigned{civil.month()}, unsigned{civil.day()});
}

/// A fact about one subject and day has a stream of its own, so every plan that covers the day agrees on it.
Random facts_of(std::uint64_t seed, int subject, int day) {
  return Random(((seed + 1) * 1'000'003 + subject) * 10'000'019 + day);
}

struct Nurse {
  std::string name;
  int number, shifts_a_week;
  bool senior, works_nights;
  double wage;
  std::array<double, 3> dislike;  ///< Of each shift.
  int wanted_weekday_off;
};

/// A post keeps its grade and its hours, and gets a new holder every five to ten years.
Nurse holder_of(int post, int posts, int day) {
  Random of_post(post);
  const int tenure = of_post.integer(5 * 365, 10 * 365);
  const int number = post + 1 + posts * ((day + of_post.index(tenure)) / tenure);
  Random random(std::uint64_t{1} << 40 | number);
  const bool senior = post % 3 == 0;
  Nurse nurse{.name = fmt::format("nurse_{:03}", number),
              .number = number,
              .shifts_a_week = std::array{5, 4, 5, 5, 3}[post % 5],
              .senior = senior,
              .works_nights = post % 4 != 1,
              .wage = (senior ? 230.0 : 180.0) + random.integer(0, 30)};
  for (double& cost : nurse.dislike) cost = random.integer(0, 30);
  nurse.wanted_weekday_off = random.index(7);
  return nurse;
}

/// One nurse's part of the model.
class Timetable {
 public:
  Timetable(Model& model, const Nurse& nurse, unsigned seed, int first_day, int days)
      : model_(model), nurse_(nurse), first_day_(first_day), days_(days) {
    for (int d = 0; d < days; ++d) add_day(seed, d);
    for (int d = 0; d < days; ++d) add_sequence_rules(d);
    add_weekends();
    add_workload();
  }

  [[nodiscard]] int column(int d, Shift shift) const { return work_[d][shift]; }

 private:
  [[nodiscard]] std::string name(std::string_view stem, int d) const {
    return fmt::format("{}[{},{}]", stem, nurse_.name, date(first_day_ + d));
  }
  [[nodiscard]] std::string name(std::string_view stem) const {
    return fmt::format("{}[{}]", stem, nurse_.name);
  }

  /// The sum, over the days from `d` on, of a weight times "works that day".
  [[nodiscard]] std::vector<Entry> worked(int d, const std::vector<double>& weights) const {
    std::vector<Entry> entries;
    for (std::size_t k = 0; k < weights.size(); ++k)
      for (const int j : work_[d + k]) entries.push_back({j, weights[k]});
    return entries;
  }
  void at_most(std::vector<Entry> entries, double most, std::string row_name) {
    add_row(model_, -infinity, std::move(entries), most, std::move(row_name));
  }

  /// Leave comes in whole weeks. A request is for a day off, or against one shift.
  void add_day(unsigned seed, int d) {
    const int day = first_day_ + d, weekday = day % 7;
    const bool on_leave = facts_of(seed, -nurse_.number, day / 7).real() < 0.06;
    days_of_leave_ += on_leave;
    Random random = facts_of(seed, nurse_.number, day);
    const double day_off = (random.real() < 0.08 ? 80 : 0) + (weekday == nurse_.wanted_weekday_off ? 50 : 0);
    work_.emplace_back();
    for (const Shift shift : shifts) {
      const double pay = nurse_.wage * (shift == night || weekday >= saturday ? 1.25 : 1);
      const double cost = std::round(pay) + nurse_.dislike[shift] + day_off + (random.real() < 0.05 ? 40 : 0);
      const bool allowed = !on_leave && (shift != night || nurse_.works_nights);
      work_[d][shift] =
          model_.add_column(cost, 0, allowed, ColumnType::integer,
                            fmt::format("work[{},{},{}]", nurse_.name, date(day), shift_names[shift]));
    }
  }

  void add_sequence_rules(int d) {
    at_most(worked(d, {1}), 1, name("one_shift", d));
    if (d + 1 < days_) {
      const auto &today = work_[d], &tomorrow = work_[d + 1];
      at_most({{today[late], 1}, {today[night], 1}, {tomorrow[early], 1}}, 1, name("rest_before_early", d));
      at_most({{today[night], 1}, {tomorrow[early], 1}, {tomorrow[late], 1}}, 1, name("rest_after_night", d));
    }
    if (d + 2 < days_) {
      std::vector<Entry> lone = worked(d, {-1, 1, -1});
      lone.push_back({add_binary(model_, lone_shift_cost, name("lone_shift", d + 1)), -1});
      at_most(std::move(lone), 0, name("in_a_run", d + 1));
    }
    if (d + longest_run < days_)
      at_most(worked(d, std::vector(longest_run + 1, 1.0)), longest_run, name("longest_run", d));
  }

  void add_weekends() {
    std::vector<Entry> weekends;
    for (int d = 0; d + 1 < days_; ++d) {
      if ((first_day_ + d) % 7 != saturday) continue;
      weekends.push_back({add_binary(model_, 0, name("weekend", d)), 1});
      for (const int day : {d, d + 1}) {
        std::vector<Entry> entries = worked(day, {1});
        entries.push_back({weekends.back().index, -1});
        at_most(std::move(entries), 0, name("weekend_day", day));
      }
    }
    if (weekends.size() > 1) at_most(weekends, std::ceil(weekends.size() / 2.0), name("weekends"));
  }

  /// Contracted shifts are paid whether or not they are worked.
  void add_workload() {
    const double due = std::round(nurse_.shifts_a_week * (days_ - days_of_leave_) / 7.0);
    std::vector<Entry> load = worked(0, std::vector(days_, 1.0)), nights;
    load.push_back({add_continuous(model_, overtime_premium, std::ceil(days_ / 14.0), name("overtime")), -1});
    load.push_back({add_continuous(model_, idle_cost, infinity, name("idle")), 1});
    add_row(model_, due, std::move(load), due, name("contract"));
    for (const auto& day : work_) nights.push_back({day[night], 1});
    at_most(std::move(nights), std::ceil(days_ / 3.5), name("nights"));
  }

  Model& model_;
  const Nurse& nurse_;
  int first_day_, days_, days_of_leave_ = 0;
  std::vector<std::array<int, 3>> work_;
};

}  // namespace

/// A ward's roster for the coming days, with the rules of Curtois and Qu's benchmark. Agency staff fill what
/// is left uncovered, so there is always a plan.
Model rostering(Size size, unsigned seed, unsigned number) {
  const int posts = size[0], days = size[1], step = size[2];
  require(days <= 366 && step <= 366, "the horizon and the step are a year at most");
  require_at_most_limit(60.0 * posts * days);
  // Dates start again after 400,000 weeks, before years would need a fifth digit.
  const int first_day = (std::uint64_t{364} * seed + static_cast<std::uint64_t>(step) * number) % 2'800'000;

  Model model;
  std::vector<std::array<std::vector<Entry>, 3>> staff(days), seniors(days);
  double shifts_a_day = 0;
  for (int post = 0; post < posts; ++post) {
    const Nurse nurse = holder_of(post, posts, first_day);
    const Timetable timetable(model, nurse, seed, first_day, days);
    shifts_a_day += nurse.shifts_a_week / 7.0;
    for (int d = 0; d < days; ++d)
      for (const Shift shift : shifts) {
        staff[d][shift].push_back({timetable.column(d, shift), 1});
        if (nurse.senior) seniors[d][shift].push_back(staff[d][shift].back());
      }
  }
  for (int d = 0; d < days; ++d) {
    const int day = first_day + d;
    Random random = facts_of(seed, 0, day);
    for (const Shift shift : shifts) {
      const auto cover = [&](std::vector<Entry> entries, double wanted, double cost, std::string_view row,
                             std::string_view gap) {
        const std::string index = fmt::format("[{},{}]", date(day), shift_names[shift]);
        entries.push_back(
            {model.add_column(cost, 0, infinity, ColumnType::integer, std::string(gap) + index), 1});
        add_row(model, wanted, std::move(entries), infinity, std::string(row) + index);
      };
      const double usual = shifts_a_day * share_of_work[shift] * (day % 7 >= saturday ? 0.75 : 1.03);
      cover(std::move(staff[d][shift]), std::round(usual * random.real(0.85, 1.15)), agency_cost, "cover",
            "agency");
      cover(std::move(seniors[d][shift]), 1, no_senior_cost, "senior_cover", "no_senior");
    }
  }
  return model;
}

}  // namespace dejamip::generators
