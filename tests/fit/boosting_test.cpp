#include "fit/boosting.hpp"

#include <gtest/gtest.h>

#include <array>
#include <random>

namespace dejamip::nn {
namespace {

TEST(Forest, PredictsWhatXgboostDoesAndKeepsItsTrends) {
  std::mt19937 random(1);
  ForestLesson lesson{.trends = {1, 0, 0}};
  for (int k = 0; k < 300; ++k) {
    const std::array<float, 3> row{random() % 10 * 1.0F, random() % 10 * 0.1F, random() % 3 * 1.0F};
    lesson.add(row, (row[0] > 4 && row[1] < 0.7) != (k % 10 == 0), 1 + k % 2);
  }
  std::vector<float> expected;
  const Forest forest = grow(lesson, &expected);
  ASSERT_TRUE(forest.is_sound(3));
  for (int k = 0; k < 300; ++k) EXPECT_NEAR(forest.probability(lesson.rows.row(k)), expected[k], 1e-5);
  const auto at = [&](float first) { return forest.probability(std::array{first, 0.2F, 1.0F}); };
  for (int first = 0; first < 9; ++first) EXPECT_LE(at(first), at(first + 1));
  EXPECT_GT(at(9) - at(0), 0.5);
}

}  // namespace
}  // namespace dejamip::nn
