#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "io/io.hpp"
#include "program.hpp"
#include "support/oracle.hpp"

namespace dejamip {
namespace {

using testing::Exit;
using ::testing::HasSubstr;
using Json = nlohmann::json;

const std::string fixtures = DEJAMIP_TESTS "/fixtures/";

/// One of two roads is taken. The second is the quicker once it rains more than 5.
class Predict : public testing::Program {
 protected:
  void SetUp() override {
    Program::SetUp();
    write_file("roads.lp", "Minimize\n a + b\nSubject To\n a + b = 1\nBinary\n a b\nEnd\n");
    write_file("today.csv", "day;rain\n=Monday;1,5\nTuesday;9\n");
    std::string costs = "day,a,rain,b\n", decisions = "rain,a,b\n";
    for (int k = 0; k < 40; ++k) {
      const int rain = 7 * k % 11;
      costs += fmt::format("day {},{},{},10.5\n", k, 5 + rain, rain);
      decisions += fmt::format("{},{:d},{:d}\n", rain, rain <= 5, rain > 5);
    }
    write_file("costs.csv", costs);
    write_file("decisions.csv", decisions);
  }
  static std::string decided(const std::string& predictor) {
    const Exit exit =
        run({"predict", "apply", "roads.lp", "today.csv", "--predictor", predictor, "-o", "out.csv"});
    return exit.code == 0 ? read_file("out.csv") : exit.err;
  }
  const std::string right = "day;a;b\n\"'=Monday\";1;0\nTuesday;0;1\n";
};

TEST_F(Predict, LearnsFromCostsOrFromDecisions) {
  const Exit exit = run({"predict", "fit", "roads.lp", "costs.csv", "--ignore", "day", "-o", "p", "--json"});
  ASSERT_EQ(exit.code, 0) << exit.err;
  EXPECT_EQ(Json::parse(exit.out)["regret"]["least-squares"], 0);
  EXPECT_EQ(Json::parse(exit.out)["held_back"], 8);
  EXPECT_EQ(decided("p"), right);
  EXPECT_THAT(run({"predict", "fit", "roads.lp", "decisions.csv", "--observed", "decisions", "--hidden", "4",
                   "-o", "p"})
                  .out,
              HasSubstr("fenchel-young"));
  EXPECT_EQ(decided("p"), right);
}

TEST_F(Predict, LearnsFromDecisionsAgainstACostThatIsNotPredicted) {
  write_file("roads.lp", "Minimize\n 0 a + 30 b\nSubject To\n a + b = 1\nBinary\n a b\nEnd\n");
  ASSERT_EQ(run({"predict", "fit", "roads.lp", "decisions.csv", "--observed", "decisions", "--ignore", "b",
                 "-o", "p"})
                .code,
            0);
  EXPECT_EQ(decided("p"), right);
}

// From costs.csv above, with `--ignore day --hidden 4`.
TEST_F(Predict, APredictorOfVersionOneStillDecides) {
  EXPECT_EQ(decided(fixtures + "roads_1.predictor"), right);
}

TEST_F(Predict, NamesWhatIsWrongAndLosesNothing) {
  const auto refusal = [](std::vector<std::string> words) {
    words.insert(words.begin(), {"predict", "fit"});
    const Exit exit = run(words);
    return exit.code == 2 ? exit.err : "it was not refused";
  };
  EXPECT_THAT(refusal({"roads.lp", "costs.csv", "-o", "p"}),
              HasSubstr("costs.csv:2: the cell in column 'day'"));
  EXPECT_THAT(refusal({"roads.lp", "decisions.csv", "-o", "decisions.csv"}), HasSubstr("decisions.csv"));
  std::filesystem::copy_file(fixtures + "version_1.policy", "old.policy");
  EXPECT_THAT(refusal({"roads.lp", "decisions.csv", "-o", "old.policy"}), HasSubstr("not a predictor"));
  write_file("summed.csv", read_file("decisions.csv") + "202,21,19\n");
  EXPECT_THAT(refusal({"roads.lp", "summed.csv", "-o", "p"}), HasSubstr(":42: this row holds the totals"));
  write_file("free.lp", "Minimize\n a + b\nSubject To\n a + b >= 1\nBounds\n a free\nEnd\n");
  EXPECT_THAT(refusal({"free.lp", "costs.csv", "--ignore", "day", "-o", "p"}), HasSubstr("unbounded"));
  write_file("upper.lp", "Minimize\n a + B\nSubject To\n a + B = 1\nEnd\n");
  EXPECT_THAT(refusal({"upper.lp", "decisions.csv", "-o", "p"}), HasSubstr("only in case"));
  write_file("today.csv", "day,snow\nMonday,1\n");
  EXPECT_THAT(decided(fixtures + "roads_1.predictor"), HasSubstr("has no column 'rain'"));
}

using Estimates = testing::Program;

/// A knapsack whose values are all `level` times their own.
double write_knapsack(double level, const std::string& file) {
  Model model{.maximize = true, .offset = 100};
  std::vector<Entry> load(6);
  for (int j = 0; j < 6; ++j)
    load[j] = {model.add_column(level * (9 + j * j), 0, 1, ColumnType::integer), 3.0 + j};
  model.add_row(-infinity, load, 14);
  write_model(model, file);
  return *testing::optimum_by_enumeration(model);
}

TEST_F(Estimates, FollowTheDataAndAreNeverCalledProven) {
  make_folder("history");
  for (int k = 0; k < 16; ++k) write_knapsack(1 + (7 * k % 16) / 16.0, fmt::format("history/{}.mps", k));
  ASSERT_EQ(run({"train", "history", "-o", "p.policy", "--budget", "20", "--only", "memory"}).code, 0);
  const double optimum = write_knapsack(1.7, "today.mps");
  // The fixture came from the same commands.
  for (const std::string& policy : {std::string("p.policy"), fixtures + "estimate_1.policy"}) {
    const Exit exit = run({"solve", "today.mps", "--policy", policy, "--estimate", "--json"});
    ASSERT_EQ(exit.code, 0) << exit.err;
    const Json json = Json::parse(exit.out);
    EXPECT_EQ(json["status"], "estimate");
    EXPECT_FALSE(json.contains("objective"));
    EXPECT_NEAR(json["estimate"]["objective"]["value"], optimum, 0.1);
    EXPECT_LT(json["estimate"]["seconds"]["low"], json["estimate"]["seconds"]["high"]);
  }
  Model opposite = read_model("today.mps");
  opposite.maximize = false;
  write_model(opposite, "opposite.mps");
  EXPECT_THAT(run({"solve", "opposite.mps", "--policy", "p.policy", "--estimate"}).err,
              HasSubstr("opposite sense"));
  ASSERT_EQ(run({"generate", "setcover", "--size", "30x60", "-n", "1", "-o", "other"}).code, 0);
  EXPECT_THAT(run({"solve", "other/setcover_0001.mps", "--policy", "p.policy", "--estimate"}).err,
              HasSubstr("no estimate"));
  EXPECT_THAT(run({"solve", "today.mps", "--policy", fixtures + "version_1.policy", "--estimate"}).err,
              HasSubstr("holds no estimates"));
}

TEST_F(Estimates, CoverMostInstancesWhereOnlyTheSidesVary) {
  ASSERT_EQ(run({"generate", "vehicle", "--size", "20", "-n", "40", "-o", "history"}).code, 0);
  ASSERT_EQ(run({"generate", "vehicle", "--size", "20", "-n", "20", "--seed", "5", "-o", "new"}).code, 0);
  ASSERT_EQ(run({"train", "history", "-o", "p.policy", "--budget", "60", "--only", "linearization"}).code, 0);
  int covered = 0;
  for (const auto& file : std::filesystem::directory_iterator("new")) {
    const Json range = Json::parse(run({"solve", file.path(), "--policy", "p.policy", "--estimate", "--json"})
                                       .out)["estimate"]["objective"];
    const Json optimum = Json::parse(run({"solve", file.path(), "--json"}).out)["objective"];
    covered += range["low"] <= optimum && optimum <= range["high"] ? 1 : 0;
  }
  EXPECT_GE(covered, 15);
}

}  // namespace
}  // namespace dejamip
