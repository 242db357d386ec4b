#include <algorithm>

#include "families/generators.hpp"
#include "families/power_system.hpp"

namespace dejamip::generators {
namespace {

constexpr double shortage_cost = 5000, overload_cost = 2000, reserve_shortage_cost = 1000;
constexpr double reserve_share = 0.03, least_shift_factor = 0.02;
/// A start costs half as much again once the unit has been off for this long beyond its least down time.
constexpr int hours_to_cool = 4;
/// The load of a working day, in percent of its peak.
constexpr std::array<double, 24> daily_shape{64, 60, 58, 57, 58, 62,  70, 79, 85, 88, 91, 93,
                                             94, 95, 96, 97, 99, 100, 98, 96, 92, 85, 76, 69};

double in_tenths(double power) { return std::round(10 * power) / 10; }

/// [t][b] is the load of bus b in hour t.
std::vector<std::vector<double>> draw_loads(const PowerSystem& system, int hours, Random& random) {
  const double peak = system.usual_peak * random.real(0.925, 1.075);
  std::vector<double> shares = system.grid.load_share;
  for (double& share : shares) share *= random.real(0.9, 1.1);
  std::vector loads(hours, shares);
  double weather = 0;
  for (int t = 0; t < hours; ++t) {
    weather = 0.8 * weather + random.real(-0.02, 0.02);
    for (double& load : loads[t]) load = in_tenths(load * peak * (1 + weather) * daily_shape[t % 24] / 100);
  }
  return loads;
}

/// A unit's columns in one hour.
struct Hour {
  int on, start, stop, output, reserve;
};

/// The output is the least output plus three segments of rising cost.
Hour add_hour(Model& model, const Unit& unit, int g, int t) {
  const Hour hour{add_binary(model, unit.running_cost, label("on", {g, t})),
                  add_binary(model, unit.start_cost, label("start", {g, t})),
                  add_binary(model, 0, label("stop", {g, t})),
                  add_continuous(model, 0, unit.most, label("output", {g, t})),
                  add_continuous(model, 0, unit.ramp, label("reserve", {g, t}))};
  std::vector<Entry> parts{{hour.output, -1}, {hour.on, unit.least}};
  const double width = std::ceil(10 * (unit.most - unit.least) / 3) / 10;
  for (int k = 0; k < 3; ++k) {
    const int segment = add_continuous(model, unit.marginal_cost[k], width, label("segment", {g, t, k}));
    add_row(model, -infinity, {{segment, 1}, {hour.on, -width}}, 0, label("segment_width", {g, t, k}));
    parts.push_back({segment, 1});
  }
  add_row(model, 0, std::move(parts), 0, label("segments", {g, t}));
  return hour;
}

/// Switching, the least up and down times in Rajan and Takriti's form, and cold starts. Before the first hour
/// the unit has been in its state for long enough to leave it.
void add_commitment_rules(Model& model, const Unit& unit, int g, std::span<const Hour> hours, bool was_on) {
  for (int t = 0; t < std::ssize(hours); ++t) {
    const Hour& now = hours[t];
    const auto with_last = [&](int count, int Hour::* column, std::vector<Entry> entries) {
      for (int k = std::max(0, t - count + 1); k <= t; ++k) entries.push_back({hours[k].*column, 1});
      return entries;
    };
    std::vector<Entry> change{{now.on, 1}, {now.start, -1}, {now.stop, 1}};
    if (t > 0) change.push_back({hours[t - 1].on, -1});
    const double before = t == 0 && was_on;
    add_row(model, before, std::move(change), before, label("switch", {g, t}));
    add_row(model, -infinity, with_last(unit.least_up, &Hour::start, {{now.on, -1}}), 0,
            label("up_time", {g, t}));
    add_row(model, -infinity, with_last(unit.least_down, &Hour::stop, {{now.on, 1}}), 1,
            label("down_time", {g, t}));
    const int cold = add_continuous(model, unit.start_cost / 2, 1, label("cold_start", {g, t}));
    add_row(model, 0, with_last(unit.least_down + hours_to_cool, &Hour::stop, {{cold, 1}, {now.start, -1}}),
            infinity, label("cooling", {g, t}));
  }
}

/// Capacity and ramps. A unit runs at its least output in its first hour and in its last.
void add_output_rules(Model& model, const Unit& unit, int g, std::span<const Hour> hours,
                      double earlier_output) {
  const double range = unit.most - unit.least;
  for (int t = 0; t < std::ssize(hours); ++t) {
    const Hour& now = hours[t];
    std::vector<Entry> used{{now.output, 1}, {now.reserve, 1}, {now.on, -unit.most}, {now.start, range}};
    if (unit.least_up > 1 && t + 1 < std::ssize(hours)) used.push_back({hours[t + 1].stop, range});
    add_row(model, -infinity, std::move(used), 0, label("capacity", {g, t}));

    std::vector<Entry> rise{{now.output, 1},
                            {now.reserve, 1},
                            {now.on, -unit.ramp},
                            {now.start, unit.ramp - unit.least},
                            {now.stop, unit.least}};
    std::vector<Entry> fall{
        {now.output, -1}, {now.on, -unit.ramp}, {now.start, unit.ramp + unit.least}, {now.stop, -unit.least}};
    if (t > 0) {
      rise.push_back({hours[t - 1].output, -1});
      fall.push_back({hours[t - 1].output, 1});
    }
    const double before = t == 0 ? earlier_output : 0;
    add_row(model, -infinity, std::move(rise), before, label("ramp_up", {g, t}));
    add_row(model, -infinity, std::move(fall), 0 - before, label("ramp_down", {g, t}));
  }
}

using Schedule = std::vector<std::vector<Hour>>;  ///< By unit, then by hour.

void add_balance(Model& model, const Schedule& schedule, int t, double load) {
  std::vector<Entry> supply{{add_continuous(model, shortage_cost, infinity, label("shortage", {t})), 1},
                            {add_continuous(model, shortage_cost, infinity, label("surplus", {t})), -1}};
  std::vector<Entry> reserve{
      {add_continuous(model, reserve_shortage_cost, infinity, label("reserve_shortage", {t})), 1}};
  for (const std::vector<Hour>& hours : schedule) {
    supply.push_back({hours[t].output, 1});
    reserve.push_back({hours[t].reserve, 1});
  }
  add_row(model, load, std::move(supply), load, label("balance", {t}));
  add_row(model, in_tenths(reserve_share * load), std::move(reserve), infinity,
          label("spinning_reserve", {t}));
}

/// As in market clearing, small shift factors are dropped and a line may be overloaded at a price.
void add_flow_limits(Model& model, const PowerSystem& system, const Schedule& schedule,
                     const std::vector<std::vector<double>>& loads) {
  std::vector<std::vector<int>> overload(system.grid.lines.size());
  for (const FlowLimit& limit : system.limits) {
    std::vector<double> factors = system.shift_factors(limit);
    for (double& factor : factors) factor = std::abs(factor) < least_shift_factor ? 0 : rounded(factor);
    if (std::ranges::all_of(system.units, [&](const Unit& unit) { return factors[unit.bus] == 0; })) continue;
    std::string stem = label(limit.sign > 0 ? "flow" : "counterflow", {limit.line});
    if (limit.lost != FlowLimit::intact) stem += label("_without", {limit.lost});
    for (int t = 0; t < std::ssize(loads); ++t) {
      std::vector<int>& excess = overload[limit.line];
      if (std::ssize(excess) == t)
        excess.push_back(add_continuous(model, overload_cost, infinity, label("overload", {limit.line, t})));
      std::vector<Entry> flow{{excess[t], -1}};
      for (std::size_t g = 0; g < schedule.size(); ++g)
        flow.push_back({schedule[g][t].output, factors[system.units[g].bus]});
      const double of_loads = std::inner_product(factors.begin(), factors.end(), loads[t].begin(), 0.0);
      add_row(model, -infinity, std::move(flow), in_tenths(limit.rating + of_loads), label(stem, {t}));
    }
  }
}

}  // namespace

/// Day-ahead commitment on one grid, secure against the loss of a line. Only the loads, and the state that
/// they imply at midnight, vary; their spread follows Xavier, Qiu and Ahmed (2021).
Model unit_commitment(Size size, Random& random) {
  const int buses = size[0], unit_count = size[1], hour_count = size[2];
  require(buses >= 3 && buses <= 1000, "a grid has 3 to 1000 buses");
  require_at_most_limit((6.0 * buses + 150) * (unit_count + 1.0) * hour_count);
  const PowerSystem system = PowerSystem::of_size(buses, unit_count);
  const auto loads = draw_loads(system, hour_count, random);
  const auto total_load = [&](int t) {
    return in_tenths(std::accumulate(loads[t].begin(), loads[t].end(), 0.0));
  };
  // At midnight the cheapest units run, with a tenth of their capacity to spare.
  const std::vector<double> midnight = merit_order_dispatch(system.units, total_load(0) / 0.9);

  Model model;
  Schedule schedule(unit_count);
  for (int g = 0; g < unit_count; ++g) {
    const Unit& unit = system.units[g];
    for (int t = 0; t < hour_count; ++t) schedule[g].push_back(add_hour(model, unit, g, t));
    const bool was_on = midnight[g] > 0;
    add_commitment_rules(model, unit, g, schedule[g], was_on);
    add_output_rules(model, unit, g, schedule[g],
                     was_on ? std::max(unit.least, std::round(0.9 * midnight[g])) : 0);
  }
  for (int t = 0; t < hour_count; ++t) add_balance(model, schedule, t, total_load(t));
  add_flow_limits(model, system, schedule, loads);
  return model;
}

}  // namespace dejamip::generators
