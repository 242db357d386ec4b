#include <array>

#include "families/generators.hpp"

namespace dejamip::generators {
namespace {

constexpr double step_length = 4, full_charge = 50;
constexpr int ticks_per_step = 5;

/// The drive cycle of Stellato's mlopt benchmark: piecewise linear from zero, read at every fifth tick.
std::vector<double> drive_cycle() {
  constexpr std::array<std::pair<int, int>, 10> slopes_and_ticks{
      {{5, 40}, {-5, 20}, {2, 40}, {-7, 40}, {6, 20}, {-2, 40}, {7, 30}, {-5, 40}, {8, 30}, {-4, 60}}};
  std::vector<double> demand;
  int hundredths = 0;
  for (const auto& [slope, ticks] : slopes_and_ticks)
    for (int tick = 0; tick < ticks; ++tick, hundredths += slope)
      if (tick % ticks_per_step == 0) demand.push_back(hundredths / 100.0);
  return demand;
}

/// A point of the ball of radius 0.5, in a direction of nearly normal coordinates. As in a uniform draw, the
/// distance from the centre is the largest of `dimension` uniform numbers.
std::vector<double> in_ball(int dimension, Random& random) {
  std::vector<double> point(dimension, -6);
  double radius = 0, square = 0;
  for (double& coordinate : point) {
    for (int k = 0; k < 12; ++k) coordinate += random.real();
    square += coordinate * coordinate;
    radius = std::max(radius, random.real(0, 0.5));
  }
  for (double& coordinate : point) coordinate *= radius / std::sqrt(square);
  return point;
}

}  // namespace

/// An engine and a battery meet a demand for power. Fuel, running, each start and the final lack of charge
/// cost.
Model hybrid_vehicle(Size size, Random& random) {
  const int horizon = size[0];
  const std::vector<double> cycle = drive_cycle();
  require(horizon <= std::ssize(cycle), "the drive cycle has 72 steps");
  const double first_charge = rounded(40 + random.real(-0.5, 0.5));
  const std::vector<double> noise = in_ball(horizon, random);

  Model model;
  int charge = model.add_column(0, first_charge, first_charge, ColumnType::continuous, "charge_0");
  int was_on = -1;
  for (int t = 0; t < horizon; ++t) {
    const int on = add_binary(model, 1, label("on", {t}));
    const int start = add_continuous(model, 1, infinity, label("start", {t}));
    const int engine = add_continuous(model, 1, 1, label("engine", {t}));
    const int battery =
        model.add_column(0, -infinity, infinity, ColumnType::continuous, label("battery", {t}));
    const int next_charge = add_continuous(model, 0, full_charge, label("charge", {t}));
    add_row(model, 0, {{next_charge, 1}, {charge, -1}, {battery, step_length}}, 0, label("energy", {t}));
    add_row(model, rounded(cycle[t] + noise[t]), {{engine, 1}, {battery, 1}}, infinity, label("demand", {t}));
    add_row(model, -infinity, {{engine, 1}, {on, -1}}, 0, label("needs_on", {t}));
    std::vector<Entry> switching{{start, 1}, {on, -1}};
    if (t > 0) switching.push_back({was_on, 1});
    add_row(model, 0, std::move(switching), infinity, label("switch", {t}));
    charge = next_charge;
    was_on = on;
  }
  const int shortfall = add_continuous(model, 1, infinity, "shortfall");
  add_row(model, full_charge, {{charge, 1}, {shortfall, 1}}, full_charge, "final_charge");
  return model;
}

}  // namespace dejamip::generators
