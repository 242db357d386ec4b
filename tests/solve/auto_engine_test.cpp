#include <gtest/gtest.h>

#include "solve/solve.hpp"
#include "support/oracle.hpp"

namespace dejamip {
namespace {

/// Lights Out on a 13 x 13 board, whose equations modulo 2 have one solution: here, to press every third
/// switch. Branching makes no headway on it, while SCIP's presolve eliminates modulo 2.
Model lights_out() {
  constexpr int side = 13;
  Model model;
  for (int cell = 0; cell < side * side; ++cell) model.add_column(1, 0, 1, ColumnType::integer);
  for (int cell = 0; cell < side * side; ++cell) {
    std::vector<Entry> entries;
    int presses = 0;
    for (int other = 0; other < side * side; ++other) {
      if (std::abs(cell / side - other / side) + std::abs(cell % side - other % side) > 1) continue;
      entries.push_back({other, 1});
      presses += other % 3 == 0;
    }
    entries.push_back({model.add_column(0, 0, infinity, ColumnType::integer), -2});
    model.add_row(presses % 2, entries, presses % 2);
  }
  return model;
}

/// A chain of covering rows: x_i + x_(i+1) >= 1 over an odd number of columns costs (columns - 1) / 2.
Model chain(int columns) {
  Model model;
  for (int j = 0; j < columns; ++j) model.add_column(1, 0, 1, ColumnType::continuous);
  for (int j = 0; j + 1 < columns; ++j) model.add_row(1, std::vector<Entry>{{j, 1}, {j + 1, 1}}, infinity);
  return model;
}

TEST(AutoEngine, SmallModelsStayWithTheNativeEngine) {
  for (unsigned seed = 0; seed < 5; ++seed) {
    const Model model = testing::random_model(seed);
    const Result result = solve(model).result;
    EXPECT_EQ(result.engine, "native");
    EXPECT_NEAR(result.objective.value_or(1e9), testing::optimum_by_enumeration(model).value_or(1e9), 1e-6);
  }
}

TEST(AutoEngine, ALargeLpGoesToHighs) {
  const Result result = solve(chain(2001)).result;
  EXPECT_EQ(result.engine, "highs");
  EXPECT_NEAR(result.objective.value(), 1000, 1e-6);
}

TEST(AutoEngine, SwitchesWhenTheNativeSearchStalls) {
  for (const int threads : {1, 2}) {
    const Solved solved = solve(lights_out(), {.threads = threads});
    EXPECT_EQ(solved.result.status, Status::optimal);
    EXPECT_EQ(solved.result.objective, 57);
    EXPECT_EQ(solved.result.engine, "scip");
    EXPECT_GT(solved.search.counts.at("pivots"), 0) << "the native engine never ran";
  }
}

}  // namespace
}  // namespace dejamip
