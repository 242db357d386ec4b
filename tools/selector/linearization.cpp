#include "techniques/linearization/linearization.hpp"

#include <fmt/format.h>

#include "contests.hpp"
#include "reformulate/quadratic/features.hpp"

namespace dejamip::linearization {
namespace {

constexpr double cap = 2.5;

std::vector<Lineup> lineups() {
  return {
      {"qknapsack",
       {{20, 100},
        {30, 25},
        {40, 75},
        {50, 25},
        {50, 100},
        {70, 50},
        {80, 10},
        {100, 25},
        {100, 80},
        {160, 5}}},
      {"maxcut",
       {{18, 100},
        {24, 50},
        {25, 100},
        {30, 20},
        {30, 80},
        {36, 40},
        {40, 100},
        {50, 10},
        {50, 25},
        {60, 60},
        {80, 6},
        {90, 20},
        {150, 3}}},
      {"portfolio",
       {{15, 4, 100},
        {25, 5, 100},
        {25, 12, 100},
        {35, 10, 100},
        {45, 5, 100},
        {50, 20, 100},
        {70, 12, 100},
        {75, 35, 100},
        {10, 3, 50},
        {14, 6, 80},
        {20, 5, 20},
        {25, 10, 50},
        {35, 8, 80}}},
      {"qap",
       {{5, 100},
        {6, 40},
        {6, 100},
        {7, 30},
        {7, 80},
        {8, 20},
        {8, 60},
        {9, 40},
        {10, 15},
        {10, 60},
        {12, 20}}},
  };
}

Contest hold_contest(const Model& model, const Timer& timer) {
  Contest contest{quadratic::describe(quadratic::Objective::of(model).value())};
  fmt::print("{:32}", model.name);
  for (std::size_t k = 0; k < contest.runs.size(); ++k) {
    const Run& run = contest.runs[k] = timer.run(model, part_for(Contest::entrants[k]), cap);
    fmt::print("  {:6.3f} s {:8.2g}", run.seconds, run.gap);
  }
  fmt::print("\n");
  std::fflush(stdout);
  return contest;
}

}  // namespace

Part fit_default(const Timer& timer) {
  const std::vector<Contest> contests =
      hold_contests(lineups(), [&](const Model& model) { return hold_contest(model, timer); });
  return part_for(fit_selector(addresses_of(contests), {}));
}

}  // namespace dejamip::linearization
