#include <gtest/gtest.h>

#include <set>

#include "cli/program.hpp"
#include "io/io.hpp"

namespace dejamip::testing {
namespace {

using Generate = Program;

TEST_F(Generate, WritesNumberedFilesThatNoOtherSeedRepeats) {
  std::set<std::vector<double>> costs;
  for (const std::string seed : {"1", "2"}) {
    ASSERT_EQ(
        run({"generate", "knapsack", "-n", "3", "--size", "2x9", "--seed", seed, "-o", "new/" + seed}).code,
        0);
    for (const char number : {'1', '2', '3'}) {
      const Model model = read_model("new/" + seed + "/knapsack_000" + number + ".mps");
      EXPECT_EQ(model.rows.nonzeros(), 2 * 9);
      costs.insert(model.cost);
    }
  }
  EXPECT_EQ(costs.size(), 6);
}

TEST_F(Generate, ExtendsItsOwnFolderButOverwritesNothing) {
  ASSERT_EQ(run({"generate", "vehicle", "-n", "1", "-o", "."}).code, 0);
  const std::string first = read_file("vehicle_0001.mps");
  EXPECT_EQ(run({"generate", "vehicle", "-n", "2", "-o", "."}).code, 0);
  EXPECT_TRUE(std::filesystem::exists("vehicle_0002.mps"));
  EXPECT_EQ(run({"generate", "vehicle", "--seed", "5", "-o", "."}).code, 2);
  EXPECT_EQ(read_file("vehicle_0001.mps"), first);
}

TEST_F(Generate, ABadSizeLeavesNoFolder) {
  for (const std::string size : {"500", "500x", "0x5", "5by5", "99999999999x5"})
    EXPECT_EQ(run({"generate", "setcover", "--size", size, "-o", "out"}).code, 2) << size;
  EXPECT_FALSE(std::filesystem::exists("out"));
}

TEST_F(Generate, LikeWritesNewInstancesWhoseLabelsPassTheCheck) {
  ASSERT_EQ(run({"generate", "lotsizing", "-n", "5", "--size", "3x6", "-o", "real"}).code, 0);
  const Exit made = run({"generate", "--like", "real", "-n", "3", "--threads", "1", "-o", "more"});
  ASSERT_EQ(made.code, 0) << made.err;
  for (const std::string name : {"more/like_0001", "more/like_0002", "more/like_0003"}) {
    EXPECT_EQ(run({"check", name + ".mps", name + ".sol"}).code, 0);
    EXPECT_EQ(read_model(name + ".mps").column_names, read_model("real/lotsizing_0005.mps").column_names);
  }
  EXPECT_EQ(run({"generate", "--like", "more", "-o", "again"}).code, 2) << "none of those is real";
  EXPECT_EQ(run({"generate", "knapsack", "--like", "real", "-o", "again"}).code, 2);
  EXPECT_EQ(run({"generate", "-o", "again"}).code, 2);
  EXPECT_FALSE(std::filesystem::exists("again"));
}

}  // namespace
}  // namespace dejamip::testing
