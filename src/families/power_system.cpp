#include "families/power_system.hpp"

#include <algorithm>
#include <functional>

#include "families/generators.hpp"

namespace dejamip::generators {
namespace {

constexpr Unit nuclear{300, 400, 40, 24, 24, 20000, 2500, {8, 8.1, 8.2}},
    large_coal{105, 350, 120, 8, 8, 1500, 1950, {17.5, 20, 22.5}},
    coal{45, 155, 70, 5, 5, 600, 900, {18.5, 21, 23.5}},
    small_coal{22, 76, 40, 4, 4, 250, 520, {21.5, 23.5, 26}},
    combined_cycle{100, 355, 180, 4, 4, 700, 2300, {22, 26, 30.5}},
    gas_turbine{14, 55, 55, 2, 2, 100, 410, {27, 30, 34}},
    oil_turbine{5, 20, 20, 1, 1, 50, 470, {89, 95, 99}};
/// Repeated as often as the size needs.
constexpr std::array fleet{combined_cycle, coal,        gas_turbine,    small_coal,     oil_turbine,
                           large_coal,     gas_turbine, combined_cycle, coal,           gas_turbine,
                           oil_turbine,    nuclear,     gas_turbine,    combined_cycle, small_coal,
                           gas_turbine,    coal,        gas_turbine};

constexpr double peak_share_of_capacity = 0.75, emergency_over_normal = 1.2, bottleneck_share = 0.15;
constexpr int study_count = 40, contingencies_per_bus = 3;

/// No two units are quite alike.
Unit draw_unit(Unit unit, int buses, Random& random) {
  const double size = random.real(0.8, 1.2), price = random.real(0.85, 1.15);
  for (double* power : {&unit.least, &unit.most, &unit.ramp}) *power = std::round(*power * size);
  for (double* cost : {&unit.start_cost, &unit.running_cost}) *cost = std::round(*cost * size * price);
  for (double& cost : unit.marginal_cost) cost = std::round(100 * cost * price) / 100;
  unit.bus = random.index(buses);
  return unit;
}

/// [l][s] is the flow on line l in planning study s. The studies span the usual loads and fuel prices.
std::vector<std::vector<double>> study_flows(const PowerSystem& system, Random& random) {
  std::vector flows(system.grid.lines.size(), std::vector<double>(study_count));
  for (int s = 0; s < study_count; ++s) {
    std::vector<Unit> units = system.units;
    for (Unit& unit : units) unit.running_cost *= random.real(0.8, 1.2);
    const std::vector<double> output = merit_order_dispatch(units, system.usual_peak * random.real(0.5, 1.1));
    for (std::size_t l = 0; l < flows.size(); ++l)
      for (std::size_t g = 0; g < units.size(); ++g)
        flows[l][s] += system.grid.shift_factors[l][units[g].bus] * output[g];
  }
  return flows;
}

/// The highest flow that the studies put against a limit.
struct Stress {
  FlowLimit limit;
  double flow;
};

/// Of one line in both directions: intact, and after each outage that moves a noticeable flow to it.
std::vector<Stress> stresses(const Grid& grid, const std::vector<std::vector<double>>& flows, int line) {
  std::vector<Stress> found;
  for (int lost = FlowLimit::intact; lost < std::ssize(grid.lines); ++lost) {
    std::vector<double> flow = flows[line];
    if (lost != FlowLimit::intact) {
      const double moved = grid.outage_factor(line, lost).value_or(0);
      if (lost == line || std::abs(moved) < 0.05) continue;
      for (int s = 0; s < study_count; ++s) flow[s] += moved * flows[lost][s];
    }
    found.push_back({{line, lost, 1}, std::ranges::max(flow)});
    found.push_back({{line, lost, -1}, -std::ranges::min(flow)});
  }
  return found;
}

/// Most lines are rated well above what the studies ask of them. Some of the busy ones are bottlenecks.
std::vector<FlowLimit> draw_limits(const PowerSystem& system, Random& random) {
  const auto flows = study_flows(system, random);
  std::vector<FlowLimit> limits;
  std::vector<Stress> after_outage;
  for (int line = 0; line < std::ssize(flows); ++line) {
    std::vector<Stress> all = stresses(system.grid, flows, line);
    const auto allowance = [](const Stress& stress) {
      return stress.limit.lost == FlowLimit::intact ? 1 : emergency_over_normal;
    };
    double need = 0;
    for (const Stress& stress : all) need = std::max(need, stress.flow / allowance(stress));
    const bool busy = need > 0.04 * system.usual_peak && all.size() > 2;
    const double margin =
        busy && random.real() < bottleneck_share ? random.real(0.7, 0.85) : random.real(1.15, 1.8);
    const double normal = 5 * std::ceil(std::max(need * margin, 50.0) / 5);
    for (Stress& stress : all) {
      stress.limit.rating = std::round(normal * allowance(stress));
      if (stress.limit.lost == FlowLimit::intact)
        limits.push_back(stress.limit);
      else
        after_outage.push_back(stress);
    }
  }
  std::ranges::stable_sort(after_outage, std::greater{},
                           [](const Stress& stress) { return stress.flow / stress.limit.rating; });
  after_outage.resize(std::min(after_outage.size(), contingencies_per_bus * system.grid.load_share.size()));
  for (const Stress& stress : after_outage) limits.push_back(stress.limit);
  std::ranges::sort(limits, {},
                    [](const FlowLimit& limit) { return std::tuple{limit.lost, limit.line, limit.sign}; });
  return limits;
}

}  // namespace

PowerSystem PowerSystem::of_size(int buses, int unit_count) {
  Random random(0);
  PowerSystem system{Grid(buses, random)};
  for (int g = 0; g < unit_count; ++g) {
    system.units.push_back(draw_unit(fleet[g % fleet.size()], buses, random));
    system.usual_peak += peak_share_of_capacity * system.units.back().most;
  }
  system.limits = draw_limits(system, random);
  return system;
}

std::vector<double> PowerSystem::shift_factors(const FlowLimit& limit) const {
  std::vector<double> factors = grid.shift_factors[limit.line];
  if (limit.lost != FlowLimit::intact) {
    const double moved = grid.outage_factor(limit.line, limit.lost).value();
    for (std::size_t b = 0; b < factors.size(); ++b) factors[b] += moved * grid.shift_factors[limit.lost][b];
  }
  for (double& factor : factors) factor *= limit.sign;
  return factors;
}

std::vector<double> merit_order_dispatch(std::span<const Unit> units, double load) {
  std::vector<int> order(units.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int g) {
    return (units[g].running_cost + units[g].marginal_cost[1] * (units[g].most - units[g].least)) /
           units[g].most;
  });
  std::vector<double> output(units.size());
  for (const int g : order) load -= output[g] = std::min(load, units[g].most);
  return output;
}

}  // namespace dejamip::generators
