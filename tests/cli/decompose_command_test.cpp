#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "policy/policy.hpp"
#include "program.hpp"

namespace dejamip {
namespace {

using testing::Exit;
using ::testing::HasSubstr;
using Json = nlohmann::json;

class Decompose : public testing::Program {
 protected:
  void SetUp() override {
    Program::SetUp();
    ASSERT_EQ(run({"generate", "assignment", "--size", "4x16", "-n", "8", "-o", "."}).code, 0);
    std::filesystem::rename("assignment_0008.mps", "today.txt");
  }
  static Json solve(std::vector<std::string> options) {
    options.insert(options.begin(), {"solve", "today.txt", "--json"});
    return Json::parse(run(options).out);
  }
};

TEST_F(Decompose, WritesBlocksThatSolveReadsAndDrawsThem) {
  const Exit exit = run({"decompose", "today.txt", "-o", "a.dec", "--picture", "a.svg", "--json"});
  ASSERT_EQ(exit.code, 0) << exit.err;
  const Json best = Json::parse(exit.out)["candidates"][0];
  EXPECT_EQ(best["blocks"], 4);
  EXPECT_EQ(best["master_rows"], 16);
  EXPECT_THAT(read_file("a.svg"), HasSubstr("4 blocks"));
  EXPECT_THAT(run({"decompose", "today.txt", "--dec", "a.dec"}).out, HasSubstr("as given"));
  const Json solved = solve({"--dec", "a.dec"});
  EXPECT_EQ(solved["engine"], "decomposition");
  EXPECT_EQ(solved["objective"], solve({"--engine", "scip"})["objective"]);
}

TEST_F(Decompose, RefusesWhatWouldLoseAFileOrMeansNothing) {
  const std::string model = read_file("today.txt");
  ASSERT_EQ(run({"decompose", "today.txt", "-o", "a.dec"}).code, 0);
  for (const std::vector<std::string>& words :
       std::vector<std::vector<std::string>>{{"decompose", "today.txt", "-o", "today.txt"},
                                             {"decompose", "today.txt", "-o", "b", "--picture", "./b"},
                                             {"decompose", "today.txt", "-o", "a.dec", "--candidate", "9"},
                                             {"solve", "today.txt", "--dec", "a.dec", "--engine", "highs"},
                                             {"solve", "today.txt", "--dec", "a.dec", "--solution", "a.dec"},
                                             {"solve", "today.txt", "--dec", "missing.dec"}})
    EXPECT_EQ(run(words).code, 2) << words.back();
  EXPECT_EQ(read_file("today.txt"), model);
  EXPECT_THAT(read_file("a.dec"), HasSubstr("NBLOCKS"));
}

TEST_F(Decompose, TrainingKeepsTheRuleWithPastColumnsOrASelector) {
  for (const auto& [variant, tensor] :
       {std::pair("columns", "points"), std::pair("selector", "judge.nodes")}) {
    const Exit trained = run({"train", ".", "-o", "p.policy", "--budget", "20", "--only", "decomposition",
                              "--keep", std::string("decomposition.") + variant});
    ASSERT_EQ(trained.code, 0) << trained.err;
    const Part part = Policy::load("p.policy").parts.at(0);
    EXPECT_THAT(part.fields.at("rule.0"), HasSubstr("partition"));
    EXPECT_FALSE(part.tensors.at(tensor).values.empty());
    const Json solved = solve({"--policy", "p.policy"});
    EXPECT_GT(solved["parts"][0]["calls"], 0);
    EXPECT_EQ(solved["objective"], solve({"--engine", "scip"})["objective"]);
  }
}

}  // namespace
}  // namespace dejamip
