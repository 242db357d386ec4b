#include "families/families.hpp"

#include <gtest/gtest.h>
#include <interfaces/highs_c_api.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "support/oracle.hpp"

namespace dejamip {
namespace {

/// Whether HiGHS finds an optimum with every binary column fixed at `binaries`.
bool is_solvable(Model model, double binaries) {
  void* highs = Highs_create();
  Highs_setBoolOptionValue(highs, "output_flag", 0);
  for (int j = 0; j < model.column_count(); ++j) {
    if (model.is_integer(j)) model.lower[j] = model.upper[j] = binaries;
    Highs_addCol(highs, model.cost[j], model.lower[j], model.upper[j], 0, nullptr, nullptr);
  }
  for (int i = 0; i < model.row_count(); ++i) {
    std::vector<HighsInt> columns;
    std::vector<double> values;
    for (const auto& [column, value] : model.rows[i]) {
      columns.push_back(column);
      values.push_back(value);
    }
    Highs_addRow(highs, model.row_lower[i], model.row_upper[i], columns.size(), columns.data(),
                 values.data());
  }
  Highs_run(highs);
  const bool solved = Highs_getModelStatus(highs) == kHighsModelStatusOptimal;
  Highs_destroy(highs);
  return solved;
}

std::uint64_t fingerprint(const Model& model) {
  std::uint64_t hash = 0;
  const auto add = [&](double value) {
    hash = std::rotl(hash, 7) * 31 + std::bit_cast<std::uint64_t>(value);
  };
  for (const auto* values : {&model.cost, &model.lower, &model.upper, &model.row_lower, &model.row_upper})
    std::ranges::for_each(*values, add);
  for (int i = 0; i < model.row_count(); ++i)
    for (const auto& [column, value] : model.rows[i]) add(value + 1024.0 * column);
  for (const auto& [first, second, value] : model.quadratic_cost)
    add(value + 1024.0 * first + 4096.0 * second);
  return hash;
}

TEST(Families, ASeedGivesTheSameInstanceOnEveryPlatform) {
  const std::map<std::string_view, std::uint64_t> expected{
      {"setcover", 17962065886744773978U},   {"auctions", 14329897059416213060U},
      {"facility", 6796435057169458393U},    {"indset", 11737669696004585031U},
      {"knapsack", 3641017435379402692U},    {"netdesign", 17779161312772707693U},
      {"lotsizing", 984805654304068248U},    {"vehicle", 12853570448526550283U},
      {"commitment", 16318191016575611055U}, {"rostering", 11100707867247535079U},
      {"placement", 9983292407230465339U},   {"verification", 16356077418480709929U},
      {"binpacking", 9918162563537134726U},  {"cutting", 13761545056891234957U},
      {"assignment", 4962546685091785325U},  {"pmedian", 10195996559467504442U},
      {"colouring", 16914840962605094786U},  {"matching", 3509894141386697428U},
      {"routing", 16127281360259214584U},    {"qknapsack", 13360461486215931207U},
      {"maxcut", 9651062269470730448U},      {"portfolio", 8550066916137545191U},
      {"qap", 15570440014271721304U}};
  for (const Family& family : families()) {
    EXPECT_EQ(fingerprint(generate(family.name, {}, 1U)), expected.at(family.name)) << family.name;
    EXPECT_NE(fingerprint(generate(family.name, {}, 2U)), expected.at(family.name)) << family.name;
  }
}

TEST(Families, SeedsShareNoInstance) {
  std::set<std::uint64_t> seen;
  for (unsigned seed = 0; seed < 10; ++seed)
    for (unsigned number = 0; number < 10; ++number)
      seen.insert(fingerprint(generate("knapsack", {}, seed, number)));
  EXPECT_EQ(seen.size(), 100);
}

TEST(Families, NamesAreCompleteAndDistinct) {
  for (const Family& family : families()) {
    const Model model = generate(family.name, family.default_size, 5);
    EXPECT_EQ(std::set(model.column_names.begin(), model.column_names.end()).size(), model.column_count());
    EXPECT_EQ(std::set(model.row_names.begin(), model.row_names.end()).size(), model.row_count());
  }
}

TEST(Families, EveryInstanceIsFeasible) {
  const std::vector<std::pair<std::string_view, std::vector<int>>> sizes{
      {"setcover", {2, 1}},     {"setcover", {60, 5}},     {"auctions", {2, 9}},      {"auctions", {20, 40}},
      {"facility", {1, 40}},    {"facility", {9, 1}},      {"indset", {5}},           {"knapsack", {1, 1}},
      {"netdesign", {2, 2, 3}}, {"netdesign", {9, 9, 12}}, {"netdesign", {8, 30, 6}}, {"lotsizing", {1, 1}},
      {"lotsizing", {2, 15}},   {"vehicle", {1}},          {"vehicle", {72}}};
  for (const auto& [family, size] : sizes)
    for (unsigned seed = 0; seed < 20; ++seed) {
      const Model model = generate(family, size, seed);
      EXPECT_TRUE(is_solvable(model, model.maximize ? 0 : 1)) << model.name;
    }
}

TEST(Families, SetCoverHasItsDensityAndTwoOnesInEachColumn) {
  const Model model = generate("setcover", {}, 1);
  EXPECT_EQ(model.row_count(), 500);
  EXPECT_EQ(model.rows.nonzeros(), 25000);
  EXPECT_EQ(std::ranges::min(model.cost), 1);
  EXPECT_EQ(std::ranges::max(model.cost), 100);
  const SparseMatrix columns = generate("setcover", std::vector{10, 50}, 1).rows.transposed(50);
  for (int j = 0; j < 50; ++j) EXPECT_GE(columns[j].size(), 2);
}

TEST(Families, IndependentSetCoversEachEdgeOnce) {
  const Model model = generate("indset", {}, 1);
  std::set<std::pair<int, int>> edges;
  for (int i = 0; i < model.row_count(); ++i)
    for (const Entry& first : model.rows[i])
      for (const Entry& second : model.rows[i])
        EXPECT_TRUE(first.index >= second.index || edges.emplace(first.index, second.index).second);
  EXPECT_EQ(edges.size(), 4 * (500 - 4));
  EXPECT_LT(model.row_count(), edges.size()) << "no clique has three nodes";
}

TEST(Families, BidsAndItemsCompete) {
  for (const Model& model :
       {generate("auctions", std::vector{6, 12}, 1), generate("knapsack", std::vector{3, 12}, 1)}) {
    const double optimum = testing::optimum_by_enumeration(model).value();
    EXPECT_GE(optimum, std::ranges::max(model.cost));
    EXPECT_LT(optimum, 0.8 * model.objective(std::vector(12, 1.0)));
  }
}

TEST(Families, ImpossibleRequestsAreRefused) {
  const std::vector<std::pair<std::string_view, std::vector<int>>> requests{
      {"sudoku", {}},
      {"setcover", {500}},
      {"setcover", {0, 5}},
      {"setcover", {2000000000, 2000000000}},
      {"indset", {-3}},
      {"indset", {4}},
      {"netdesign", {5, 4, 1}},
      {"netdesign", {5, 21, 1}},
      {"vehicle", {73}},
      {"commitment", {2, 5, 24}},
      {"commitment", {900, 900, 900}},
      {"rostering", {5, 400, 7}},
      {"placement", {3, 4, 1}},
      {"verification", {9, 9, 9}},
      {"verification", {2000000000, 2000000000, 2}}};
  for (const auto& [family, size] : requests)
    EXPECT_THROW((void)generate(family, size, 0), InputError) << family;
}

}  // namespace
}  // namespace dejamip
