#include "features/rolling.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "features/dates.hpp"
#include "features/key_index.hpp"
#include "features/numbered_names.hpp"

namespace dejamip {
namespace {

constexpr std::size_t most_fields = 1024, most_counter_clocks = 2;

/// The sum of a column's or a row's finite data, on a logarithmic scale in steps of about 2%.
std::vector<double> traits_of(std::initializer_list<const std::vector<double>*> data) {
  std::vector<double> traits((*data.begin())->size());
  for (const std::vector<double>* values : data)
    for (std::size_t k = 0; k < traits.size(); ++k)
      if (std::abs((*values)[k]) < 1e20) traits[k] += (*values)[k];
  for (double& trait : traits)
    trait = std::copysign(std::round(50 * std::log(1 + static_cast<float>(std::abs(trait)))), trait);
  return traits;
}
std::vector<double> column_traits(const Model& model) {
  return traits_of({&model.cost, &model.lower, &model.upper});
}
std::vector<double> row_traits(const Model& model) { return traits_of({&model.row_lower, &model.row_upper}); }

Layout::Rolling describe(std::span<const std::string> names, std::vector<double> traits) {
  NumberedNames read = NumberedNames::of(names);
  if (read.fields.empty()) return {};
  Layout::Rolling rolling{.keys = keys_of(read.sums), .traits = std::move(traits)};
  std::ranges::stable_sort(read.fields, std::greater{}, &NumberedNames::Field::count);
  read.fields.resize(std::min(read.fields.size(), most_fields));
  for (const NumberedNames::Field& field : read.fields)
    rolling.ranges.insert(rolling.ranges.end(), {1.0 * field.id, 1.0 * field.first, 1.0 * field.last});
  return rolling;
}

/// One way to turn today's names back into the layout's.
struct Shift {
  std::int64_t hours = 0;
  std::int64_t cycle = 0;  ///< Dates that then lie outside the old horizon are moved by this too.
  std::vector<std::int64_t>
      counters;  ///< A counter that has moved by about one of these is moved back by it.
};

/// Today's columns, or rows, beside the layout's.
class Side {
 public:
  /// How far the range of a field has moved.
  struct Motion {
    std::int64_t first = 0, last = 0;
    [[nodiscard]] bool rolls() const { return (first > 0 && last > 0) || (first < 0 && last < 0); }
  };

  Side(const Layout::Rolling& old, std::span<const std::string> names)
      : today(NumberedNames::of(names)), motions(today.fields.size()), index_(old.keys) {
    std::map<double, const double*> ranges;
    for (std::size_t k = 0; k < old.ranges.size(); k += 3) ranges[old.ranges[k]] = &old.ranges[k + 1];
    for (std::size_t f = 0; f < motions.size(); ++f)
      if (const auto range = ranges.find(today.fields[f].id); range != ranges.end())
        motions[f] = {today.fields[f].first - static_cast<std::int64_t>(range->second[0]),
                      today.fields[f].last - static_cast<std::int64_t>(range->second[1])};
  }

  /// Adds to `found` the pairs that `shift` gives.
  void pair_up(const Shift& shift, std::vector<int>& found) const {
    if (found.empty()) index_.pair_up(keys(shift, 0), found);
    if (shift.cycle > 0) index_.pair_up(keys(shift, shift.cycle), found);
  }

  NumberedNames today;
  std::vector<Motion> motions;

 private:
  [[nodiscard]] std::int64_t amount(const Shift& shift, std::size_t f) const {
    const auto [first, last] = motions[f];
    if (today.fields[f].is_date) return first != 0 || last != 0 ? shift.hours : 0;
    for (const std::int64_t step : shift.counters)
      if (2 * std::abs(first - step) <= std::abs(step) && motions[f].rolls()) return step;
    return 0;
  }

  [[nodiscard]] std::vector<double> keys(const Shift& shift, std::int64_t cycle) const {
    std::vector<std::int64_t> amounts(motions.size());
    for (std::size_t f = 0; f < amounts.size(); ++f) amounts[f] = amount(shift, f);
    std::vector<std::uint64_t> sums = today.sums;
    for (const auto& [name, f, value] : today.values) {
      const NumberedNames::Field& field = today.fields[f];
      std::int64_t back = amounts[f];
      if (field.is_date && value - back > field.last - motions[f].last)
        back += cycle;
      else if (field.is_date && value - back < field.first - motions[f].first)
        back -= cycle;
      sums[name] -= field.factor * back;
    }
    return keys_of(sums);
  }

  KeyIndex index_;
};

/// Fields whose ranges have moved as one.
struct Clock {
  std::int64_t moved = 0, span = 0;
  int values = 0;
};

/// Those of the dates or of the counters, with the most values first. A counter whose range has changed much
/// in length is an identifier.
std::vector<Clock> clocks_of(const Side& side, bool dates) {
  std::map<std::int64_t, Clock> by_motion;
  for (std::size_t f = 0; f < side.motions.size(); ++f) {
    const NumberedNames::Field& field = side.today.fields[f];
    const auto [first, last] = side.motions[f];
    const std::int64_t span = field.last - field.first;
    if (field.is_date != dates || !side.motions[f].rolls() || (!dates && 4 * std::abs(last - first) > span))
      continue;
    Clock& clock = by_motion[first];
    clock = {first, std::max(clock.span, span), clock.values + field.count};
  }
  std::vector<Clock> clocks;
  clocks.reserve(by_motion.size());
  for (const auto& [moved, clock] : by_motion) clocks.push_back(clock);
  std::ranges::stable_sort(clocks, std::greater{}, &Clock::values);
  return clocks;
}

/// The horizon in whole weeks, or in whole days if it is short and has hours.
std::int64_t cycle_of(const Clock& clock) {
  const bool hourly = clock.span % hours_per_day != 0 && clock.span < 4 * hours_per_day;
  const int unit = hourly ? hours_per_day : hours_per_week;
  return (clock.span / unit + 1) * unit;
}

std::vector<Shift> date_shifts(const Clock& clock) {
  std::vector<Shift> shifts;
  for (const int unit : {hours_per_week, hours_per_day, 1}) {
    const std::int64_t hours = unit * std::llround(1.0 * clock.moved / unit);
    if (shifts.empty() || shifts.back().hours != hours)
      shifts.push_back({hours, hours == clock.moved ? 0 : cycle_of(clock)});
  }
  return shifts;
}

std::vector<std::vector<std::int64_t>> counter_steps(std::vector<Clock> clocks) {
  clocks.resize(std::min(clocks.size(), most_counter_clocks));
  std::vector<std::vector<std::int64_t>> subsets{{}};
  for (const Clock& clock : clocks)
    for (std::size_t k = 0, count = subsets.size(); k < count; ++k) {
      std::vector<std::int64_t> larger = subsets[k];
      larger.push_back(clock.moved);
      subsets.push_back(std::move(larger));
    }
  return subsets;
}

struct Pairing {
  Shift shift;
  Match match;
  double share = 0;
};

/// Those that pair enough of the columns, in order of preference. Their rows are not yet shifted.
std::vector<Pairing> pairings_of(const Side& columns, const Model& model, Match exact) {
  const std::vector<Clock> dates = clocks_of(columns, true);
  const Clock calendar = dates.empty() ? Clock{} : dates.front();
  std::vector<Pairing> pairings;
  const auto consider = [&](const Shift& shift, Match match) {
    columns.pair_up(shift, match.columns);
    const double share = matched_share(match, model);
    if (share >= least_matched_share) pairings.push_back({shift, std::move(match), share});
  };
  if (matched_share(exact, model) >= least_matched_share)
    consider({.cycle = dates.empty() ? 0 : cycle_of(calendar)}, std::move(exact));
  for (const std::vector<std::int64_t>& steps : counter_steps(clocks_of(columns, false))) {
    const std::size_t before = pairings.size();
    for (Shift shift : date_shifts(calendar)) {
      shift.counters = steps;
      if (!dates.empty() || !steps.empty()) consider(shift, {});
    }
    if (pairings.size() == before) continue;
    // A few columns more at the ends of the horizon are no reason to leave the weekday.
    const double most =
        std::ranges::max_element(pairings.begin() + before, pairings.end(), {}, &Pairing::share)->share;
    std::stable_partition(pairings.begin() + before, pairings.end(),
                          [&](const Pairing& pairing) { return pairing.share >= 0.8 * most; });
  }
  return pairings;
}

/// True if `challenger` pairs more of the columns that `holder` leaves out than it pairs otherwise.
bool mostly_adds_to(const Match& holder, const Match& challenger) {
  int balance = 0;
  for (std::size_t k = 0; k < holder.columns.size(); ++k)
    if (holder.columns[k] != challenger.columns[k]) balance += holder.columns[k] == Match::absent ? 1 : -1;
  return balance > 0;
}

/// A paired test of which of two pairings gives the layout's columns and rows the nearer data.
class Contest {
 public:
  void add(std::span<const double> old, std::span<const double> today, std::span<const int> holder,
           std::span<const int> challenger) {
    for (std::size_t k = 0; k < old.size(); ++k) {
      if (holder[k] == Match::absent || challenger[k] == Match::absent) continue;
      const double distance = std::abs(old[k] - today[holder[k]]);
      const double gain = distance - std::abs(old[k] - today[challenger[k]]);
      distance_ += distance;
      gain_ += gain;
      squares_ += gain * gain;
    }
  }
  /// By three standard errors, and by a fifth of the distance.
  [[nodiscard]] bool challenger_wins() const {
    return gain_ > 3 * std::sqrt(squares_) && gain_ > 0.2 * distance_;
  }

 private:
  double distance_ = 0, gain_ = 0, squares_ = 0;
};

}  // namespace

Layout::Rolling rolling_columns(const Model& model) {
  return describe(model.column_names, column_traits(model));
}
Layout::Rolling rolling_rows(const Model& model) { return describe(model.row_names, row_traits(model)); }

std::optional<Match> match_rolling(const Layout& layout, const Model& model, Match exact) {
  const std::vector<int> exact_rows = exact.rows;
  std::vector<Pairing> pairings =
      pairings_of(Side(layout.rolling_columns, model.column_names), model, std::move(exact));
  if (pairings.empty()) return std::nullopt;

  std::optional<Side> rows;
  for (auto& [shift, match, share] : pairings) {
    const bool moves = shift.hours != 0 || shift.cycle != 0 || !shift.counters.empty();
    if (moves && !layout.rolling_rows.keys.empty() && !model.row_names.empty()) {
      if (!rows) rows.emplace(layout.rolling_rows, model.row_names);
      rows->pair_up(shift, match.rows);
    } else {
      match.rows = exact_rows;
    }
  }
  Pairing* best = &pairings.front();
  if (pairings.size() == 1) return std::move(best->match);
  const std::vector<double> of_columns = column_traits(model), of_rows = row_traits(model);
  for (Pairing& other : std::span(pairings).subspan(1)) {
    Contest contest;
    contest.add(layout.rolling_columns.traits, of_columns, best->match.columns, other.match.columns);
    contest.add(layout.rolling_rows.traits, of_rows, best->match.rows, other.match.rows);
    if (mostly_adds_to(best->match, other.match) ||
        (other.share >= 0.8 * best->share && contest.challenger_wins()))
      best = &other;
  }
  return std::move(best->match);
}

}  // namespace dejamip
