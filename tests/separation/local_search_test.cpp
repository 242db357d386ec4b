#include "engines/local_search.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "model/check.hpp"
#include "support/oracle.hpp"

namespace dejamip::native {
namespace {

constexpr double effort = 1e5;

LocalSearchResult search(const Model& model, double cutoff, unsigned seed, double start = 0.4) {
  LocalSearchResult result = local_search(model, std::vector(model.cost.size(), start), cutoff, effort, seed);
  EXPECT_LT(result.operations, 1.2 * effort);
  if (result.x) {
    EXPECT_TRUE(worst_violation(model, *result.x).acceptable());
    EXPECT_LT(model.objective(*result.x), cutoff);
  }
  return result;
}

/// Bids for bundles of items, with a limit on the number of winners in every other model.
Model auction(unsigned seed) {
  std::mt19937 random(seed);
  Model model;
  std::vector<Entry> everyone;
  everyone.reserve(12);
  for (int j = 0; j < 12; ++j)
    everyone.push_back(
        {model.add_column(-1.5 * static_cast<double>(1 + random() % 30), 0, 1, ColumnType::integer), 1});
  for (int item = 0; item < 9; ++item) {
    std::vector<Entry> bids = everyone;
    std::erase_if(bids, [&](const Entry&) { return random() % 4 != 0; });
    model.add_row(-infinity, bids, 1);
  }
  if (seed % 2 == 0) model.add_row(1, everyone, 3);
  return model;
}

/// The share of the feasible models on which the search reaches the optimum.
double share_solved(unsigned seeds, auto&& make_model) {
  int feasible = 0, solved = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    SCOPED_TRACE(seed);
    Model model = make_model(seed);
    model.offset = 0.5 * seed - 20;
    const auto optimum = testing::optimum_by_enumeration(model);
    EXPECT_FALSE(search(model, optimum.value_or(infinity), seed).x);
    if (!optimum) continue;
    ++feasible;
    const auto x = search(model, seed % 2 == 0 ? infinity : *optimum + 0.01, seed).x;
    solved += x && model.objective(*x) < *optimum + 1e-6;
  }
  return static_cast<double>(solved) / feasible;
}

TEST(LocalSearch, ReachesTheOptimumOfMostSmallModels) {
  EXPECT_GT(
      share_solved(
          150, [](unsigned seed) { return testing::random_model(seed, {.badly_scaled = seed % 3 == 0}); }),
      0.9);
}

TEST(LocalSearch, ReachesTheOptimumOfSmallAuctions) { EXPECT_EQ(share_solved(20, auction), 1); }

TEST(LocalSearch, FindsFeasiblePointsOfMixedModels) {
  int found = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    const Model model = testing::random_model(
        seed, {.columns = 20, .rows = 8, .continuous_share = 0.5, .free_columns = true});
    found += search(model, infinity, seed).x.has_value();
  }
  EXPECT_GT(found, 80);
}

TEST(LocalSearch, RepeatsExactly) {
  for (const Model& model : {testing::random_model(3, {.columns = 60, .rows = 5}), auction(1)}) {
    const LocalSearchResult first = search(model, infinity, 7), second = search(model, infinity, 7);
    ASSERT_TRUE(first.x);
    EXPECT_EQ(first.x, second.x);
    EXPECT_EQ(first.operations, second.operations);
  }
}

TEST(LocalSearch, TakesAnyStartAndAnyShape) {
  for (const double start : {infinity, -1e30, std::nan("")})
    EXPECT_TRUE(search(testing::random_model(3), infinity, 0, start).x);
  Model model;
  EXPECT_TRUE(search(model, infinity, 0).x);
  model.add_row(1, {}, 2);
  EXPECT_FALSE(search(model, infinity, 0).x);
}

}  // namespace
}  // namespace dejamip::native
