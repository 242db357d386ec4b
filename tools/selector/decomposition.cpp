#include "techniques/decomposition/decomposition.hpp"

#include <fmt/format.h>

#include "contests.hpp"
#include "engines/branch_and_price.hpp"
#include "reformulate/blocks/features.hpp"
#include "solve/decomposing/choice.hpp"
#include "techniques/decomposition/contests.hpp"

namespace dejamip::decomposing {
namespace {

constexpr double cap = 4;

/// Sizes on both sides of where the winner changes, and families that have blocks but do not gain by them.
std::vector<Lineup> lineups() {
  return {
      {"binpacking", {{12}, {20}, {30}, {45}, {60}, {90}, {150}, {300}}},
      {"cutting", {{4}, {6}, {10}, {15}, {25}, {40}, {80}}},
      {"assignment", {{2, 20},  {3, 15},  {3, 60},  {4, 30},   {5, 20},  {5, 45},  {5, 100},
                      {5, 200}, {8, 24},  {8, 40},  {8, 120},  {10, 30}, {10, 60}, {10, 200},
                      {15, 30}, {15, 60}, {20, 50}, {20, 100}, {30, 60}, {40, 100}}},
      {"pmedian",
       {{15, 4},
        {20, 2},
        {25, 7},
        {30, 3},
        {30, 10},
        {40, 4},
        {40, 10},
        {40, 15},
        {50, 3},
        {50, 8},
        {50, 16},
        {60, 6},
        {60, 20},
        {70, 14},
        {80, 5},
        {80, 30},
        {100, 10},
        {100, 35}}},
      {"colouring",
       {{12, 50},
        {20, 20},
        {20, 70},
        {30, 30},
        {35, 60},
        {40, 10},
        {50, 25},
        {50, 80},
        {60, 50},
        {80, 5},
        {80, 15},
        {90, 70},
        {120, 3},
        {150, 8}}},
      {"routing", {{5, 2}, {7, 2}, {8, 3}, {9, 5}, {10, 2}, {10, 4}, {12, 6}, {14, 3}, {16, 8}}},
      {"lotsizing", {{3, 8}, {4, 25}, {6, 15}, {10, 6}, {10, 20}, {20, 10}, {30, 15}, {60, 8}}},
      {"placement", {{9, 3, 2}, {14, 4, 2}, {18, 6, 1}, {24, 4, 3}, {40, 10, 2}}},
      {"facility", {{12, 8}, {30, 15}, {50, 30}, {100, 25}, {60, 60}}},
      {"netdesign", {{8, 24, 4}, {10, 35, 8}, {13, 50, 12}, {16, 65, 12}, {10, 30, 30}}},
      {"commitment", {{14, 6, 6}, {14, 10, 12}, {30, 12, 12}, {30, 20, 24}}},
      {"rostering", {{6, 7, 7}, {10, 7, 7}, {12, 14, 7}, {24, 14, 7}}},
      {"vehicle", {{12}, {25}, {40}}},
      {"verification", {{8, 6, 2}, {16, 14, 2}, {32, 20, 3}}},
      {"setcover", {{50, 100}, {150, 400}, {300, 600}, {100, 2000}}},
      {"auctions", {{20, 60}, {50, 200}, {100, 400}}},
      {"indset", {{60}, {200}, {400}}},
      {"knapsack", {{3, 15}, {5, 40}, {10, 50}}},
  };
}

/// Among the candidates that an untrained solve would see, and the best of the slower methods.
Contest hold_contest(const Model& model, const Timer& timer) {
  std::vector<blocks::Candidate> candidates = quick_candidates(model, {});
  const std::vector<blocks::Candidate> all = blocks::detect(model, {.most_master_rows = most_master_rows});
  if (const auto cut = std::ranges::find_if(
          all, [](const auto& each) { return each.detector >= blocks::Detector::staircase; });
      cut != all.end() && (candidates.empty() || cut->score > candidates.back().score))
    candidates.push_back(*cut);

  Contest contest{blocks::describe_model(model)};
  if (candidates.empty()) return contest;
  contest.ordinary = timer.run(model, Habit{}.to_part(), cap);
  fmt::print("{:32} {:6.3f} s", model.name, contest.ordinary.seconds);
  for (const blocks::Candidate& candidate : candidates) {
    Run run = timer.run(model, Habit{{candidate.rule}}.to_part(), cap_against(contest.ordinary));
    if (run.engine != decomposition_engine().name) run.status = Status::time_limit;
    fmt::print("  {:6.3f}{}", run.seconds, run.finished() ? " " : "+");
    contest.entries.push_back({blocks::describe_candidate(model, candidate, cap), std::move(run)});
  }
  fmt::print("  gain {:.2f}\n", contest.gain());
  std::fflush(stdout);
  return contest;
}

}  // namespace

Part fit_default(const Timer& timer) {
  const std::vector<Contest> contests =
      hold_contests(lineups(), [&](const Model& model) { return hold_contest(model, timer); });
  fmt::print("Decomposing won {} of {} contests\n", std::ranges::count_if(contests, &Contest::won),
             contests.size());
  return Habit{.selector = fit_selector(addresses_of(contests), true, {})}.to_part();
}

}  // namespace dejamip::decomposing
