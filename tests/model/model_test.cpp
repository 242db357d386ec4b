#include <gtest/gtest.h>

#include <cmath>
#include <set>
#include <thread>

#include "model/check.hpp"
#include "model/deadline.hpp"
#include "model/gap.hpp"
#include "model/incumbents.hpp"
#include "support/oracle.hpp"

namespace dejamip {
namespace {

using Point = std::vector<double>;

bool feasible(const Model& model, const Point& x) { return worst_violation(model, x).acceptable(); }

Model box(int columns, double lower, double upper, ColumnType type) {
  Model model;
  for (int j = 0; j < columns; ++j) model.add_column(1, lower, upper, type);
  return model;
}

TEST(SparseMatrix, TransposingTwiceGivesTheSameMatrix) {
  const Model model = testing::random_model(3);
  const SparseMatrix columns = model.rows.transposed(model.column_count());
  EXPECT_EQ(columns.size(), model.column_count());
  EXPECT_EQ(columns.transposed(model.row_count()), model.rows);
}

TEST(Check, AcceptsExactlyThePointsThatEnumerationFinds) {
  int accepted = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    const Model model = testing::random_model(seed, {.columns = 6, .rows = 3});
    std::set<Point> expected;
    testing::for_each_feasible_point(model, [&](auto x) { expected.emplace(x.begin(), x.end()); });
    const Model bounds{.cost = model.cost, .lower = model.lower, .upper = model.upper, .type = model.type};
    testing::for_each_feasible_point(bounds, [&](auto x) {
      const Point point(x.begin(), x.end());
      EXPECT_EQ(feasible(model, point), expected.contains(point)) << seed;
      accepted += feasible(model, point);
    });
  }
  EXPECT_GT(accepted, 100);
}

TEST(Check, RefusesFractionsAndNumbersThatAreNotFinite) {
  const Model model = box(1, -infinity, infinity, ColumnType::integer);
  EXPECT_TRUE(feasible(model, {3 + 1e-7}));
  for (const double value : {0.5, infinity, std::nan("")}) EXPECT_FALSE(feasible(model, {value}));
  EXPECT_EQ(worst_violation(model, Point{0.25}).describe(model), "column x1 is 0.25 from an integer");
}

TEST(Check, ASemiContinuousColumnIsZeroOrWithinItsBounds) {
  const Model model = box(1, 2, 4, ColumnType::semicontinuous);
  for (const double value : {0.0, 2.0, 3.5}) EXPECT_TRUE(feasible(model, {value}));
  for (const double value : {-1.0, 1.0, 5.0}) EXPECT_FALSE(feasible(model, {value}));
}

TEST(Check, MembersOfASetAreNeighboursByWeight) {
  Model model = box(3, 0, 1, ColumnType::continuous);
  model.sets = {{"s", 2, {{0, 1}, {1, 9}, {2, 5}}}};
  EXPECT_TRUE(feasible(model, {1, 0, 1}));
  EXPECT_FALSE(feasible(model, {1, 1, 0}));
  model.sets[0].type = 1;
  EXPECT_TRUE(feasible(model, {0, 1, 0}));
  EXPECT_FALSE(feasible(model, {1, 0, 1}));
}

TEST(Check, AnIndicatorRowWithQuadraticTermsBindsOnlyWhileActive) {
  Model model = box(1, 0, 1, ColumnType::integer);
  model.add_column(0, 0, 9, ColumnType::continuous);
  model.add_row(-infinity, std::vector<Entry>{{1, 1}}, 6);
  model.quadratic_rows = {{0, {{1, 1, 1}}}};
  model.indicators = {{0, 0, false}};
  EXPECT_TRUE(feasible(model, {0, 2}));
  EXPECT_FALSE(feasible(model, {0, 3}));
  EXPECT_TRUE(feasible(model, {1, 3}));
}

TEST(Gap, ClosesOnlyIfItDoesWithAndWithoutTheConstant) {
  EXPECT_TRUE(Gap{}.closed(1000, 999.95));
  EXPECT_FALSE(Gap{.offset = 1e6}.closed(10, 9));
  EXPECT_FALSE(Gap{.offset = -1000}.closed(1000, 999.95));
  EXPECT_FALSE(Gap{}.closed(infinity, infinity));
}

TEST(Deadline, ExpiresByTimeOrByAnyFlag) {
  std::atomic<bool> flag = false;
  const Deadline open, flagged = open.or_when(flag).within(1000);
  EXPECT_TRUE(open.within(0).expired());
  EXPECT_FALSE(flagged.expired());
  flag = true;
  EXPECT_TRUE(flagged.expired());
  EXPECT_FALSE(open.expired());
}

TEST(Incumbents, KeepsTheBestDistinctSolutionsFromManyThreads) {
  const Model model = box(1, 0, 100, ColumnType::integer);
  Point announced;
  Incumbents incumbents(model, 3, {}, [&](const auto& best) { announced.push_back(best.objective); });
  {
    const auto offer_all = [&] {
      for (int value = 120; value >= -20; --value) incumbents.offer(Point{value + 1e-7});
    };
    const std::jthread first(offer_all), second(offer_all);
  }
  ASSERT_EQ(incumbents.all().size(), 3);
  for (int k = 0; k < 3; ++k) EXPECT_EQ(incumbents.all()[k].x, Point{static_cast<double>(k)});
  EXPECT_EQ(announced.size(), 101);
  EXPECT_TRUE(std::ranges::is_sorted(announced, std::greater{}));
  EXPECT_TRUE(incumbents.has_room_for(1.5));
  EXPECT_FALSE(incumbents.has_room_for(2));
}

TEST(Incumbents, ChecksWhatARepairProposes) {
  const Model model = box(1, 0, 5, ColumnType::integer);
  double proposal = 9;
  Incumbents incumbents(model, 1, [&](auto) { return Point{proposal}; });
  EXPECT_EQ(incumbents.offer(Point{-1}), std::nullopt);
  proposal = 4;
  EXPECT_EQ(incumbents.offer(Point{-1}), 4);
}

}  // namespace
}  // namespace dejamip
