#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "program.hpp"

namespace dejamip {
namespace {

using ::testing::HasSubstr;
using Json = nlohmann::json;

class Planning : public testing::Program {
 protected:
  static void write_plant(int demand) {
    write_file(
        "plant.lp",
        "Minimize\n 10 open + 2 make + 7 buy\nSubject To\n demand: make + buy >= " + std::to_string(demand) +
            "\n capacity: make - 6 open <= 0\n spare: make >= 0\nBounds\n buy <= 4\nBinary\n open\nEnd\n");
  }
};

TEST_F(Planning, ExplainNamesTheConflict) {
  write_plant(12);
  EXPECT_EQ(run({"explain", "plant.lp"}).out,
            "The model is infeasible. These 4 cannot all hold:\n  demand: + make + buy >= 12\n"
            "  capacity: - 6 open + make <= 0\n  open <= 1\n  buy <= 4\nWithout any one of them, the rest of "
            "these can.\n");
  EXPECT_EQ(Json::parse(run({"explain", "plant.lp", "--json"}).out)["conflict"][0],
            (Json{{"kind", "row lower"}, {"name", "demand"}, {"side", 12}}));
  write_plant(9);
  EXPECT_THAT(run({"explain", "plant.lp"}).out, HasSubstr("is feasible"));
}

TEST_F(Planning, RelaxGivesThePlanOfLeastViolationAndNeverCallsItASolution) {
  write_plant(12);
  const Json json = Json::parse(run({"solve", "plant.lp", "--relax", "--json", "--solution", "a.sol"}).out);
  EXPECT_EQ(json["status"], "infeasible");
  EXPECT_TRUE(json["objective"].is_null());
  EXPECT_NEAR(json["relaxed"]["violation"], 2, 1e-6);
  EXPECT_NEAR(json["relaxed"]["objective"], 50, 1e-6);
  EXPECT_EQ(json["relaxed"]["rows"][0]["name"], "demand");
  EXPECT_THAT(run({"check", "plant.lp", "a.sol"}).out, HasSubstr("demand"));
  write_plant(9);
  EXPECT_EQ(Json::parse(run({"solve", "plant.lp", "--relax", "--json"}).out)["objective"], 43);
}

TEST_F(Planning, DualsGoToATable) {
  write_plant(9);
  ASSERT_EQ(run({"solve", "plant.lp", "--duals", "d.csv"}).code, 0);
  EXPECT_EQ(read_file("d.csv"),
            "kind,name,value,lower,upper,price\nrow,demand,9,9,,7\nrow,capacity,0,,0,-5\nrow,spare,6,0,,0\n"
            "column,open,1,0,1,-20\ncolumn,make,6,0,,0\ncolumn,buy,3,0,4,0\n");
  EXPECT_EQ(run({"solve", "plant.lp", "--duals", "a", "--solution", "a"}).code, 2);
}

TEST_F(Planning, APartialStartIsFilledIn) {
  write_plant(4);
  write_file("shut.sol", "open 0\n");
  const Json json = Json::parse(run({"solve", "plant.lp", "--partial-start", "shut.sol", "--json"}).out);
  EXPECT_EQ(json["trace"][0][1], 28);
  EXPECT_EQ(json["objective"], 18);
  EXPECT_TRUE(json["warnings"].empty());
}

}  // namespace
}  // namespace dejamip
