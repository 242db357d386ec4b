#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "program.hpp"
#include "reformulate/cuts/certificate.hpp"

namespace dejamip {
namespace {

using testing::Exit;
using ::testing::HasSubstr;
using Json = nlohmann::json;
using Bound = testing::Program;

const std::string knapsack = DEJAMIP_TESTS "/fixtures/knapsack.mps";

TEST_F(Bound, WritesAPlotAndACertificateThatCheckAcceptsUntilItIsTamperedWith) {
  const Exit exit = run({"bound", knapsack, "--cuts", "4", "--time-limit", "1", "--certificate", "a.cert",
                         "--plot", "a.svg", "--json"});
  ASSERT_EQ(exit.code, 0) << exit.err;
  const Json bounds = Json::parse(exit.out);
  EXPECT_LT(bounds["gomory_bound"], bounds["lp_bound"]);
  EXPECT_LE(bounds["bound"], bounds["gomory_bound"]);
  EXPECT_GE(bounds["bound"], Json::parse(run({"solve", knapsack, "--json"}).out)["objective"]);
  EXPECT_THAT(read_file("a.svg"), HasSubstr("polyline"));
  EXPECT_THAT(run({"check", knapsack, "--certificate", "a.cert"}).out,
              HasSubstr("valid: no solution is above"));
  EXPECT_EQ(run({"bound", knapsack, "--method", "gomory", "--certificate", "a.cert"}).code, 0);

  auto forged = cuts::Certificate::load("a.cert");
  forged.bound += 1;
  forged.save("b.cert");
  const Exit refused = run({"check", knapsack, "--certificate", "b.cert"});
  EXPECT_EQ(refused.code, 1);
  EXPECT_THAT(refused.out, HasSubstr("invalid"));
  EXPECT_THAT(run({"check", knapsack, "--certificate", knapsack}).err, HasSubstr("not a certificate"));
}

TEST_F(Bound, SaysWhyThereIsNone) {
  write_file("empty.lp", "Minimize\n x\nSubject To\n x + y >= 2\n x + y <= 1\nEnd\n");
  const Exit exit = run({"bound", "empty.lp", "--certificate", "a.cert"});
  EXPECT_EQ(exit.code, 0);
  EXPECT_THAT(exit.out, HasSubstr("infeasible"));
  EXPECT_FALSE(std::filesystem::exists("a.cert"));
  EXPECT_EQ(run({"bound", DEJAMIP_TESTS "/cases/mps_sos1.mps"}).code, 2);
  EXPECT_EQ(run({"bound", knapsack, "--cuts", "100000"}).code, 2);
  EXPECT_EQ(run({"check", knapsack}).code, 2);
}

TEST_F(Bound, TrainingKeepsEachCutPartWhenAsked) {
  ASSERT_EQ(run({"generate", "vehicle", "--size", "40", "-n", "8", "-o", "."}).code, 0);
  const std::string parts = "cuts,cut-layers,cut-selection";
  const Exit trained =
      run({"train", ".", "-o", "p.policy", "--budget", "6", "--only", parts, "--keep", parts});
  ASSERT_EQ(trained.code, 0) << trained.err;
  const Json solved = Json::parse(run({"solve", "vehicle_0001.mps", "--policy", "p.policy", "--json"}).out);
  ASSERT_EQ(solved["parts"].size(), 3) << trained.out;
  for (const Json& part : solved["parts"]) EXPECT_GT(part["calls"], 0) << part;
}

}  // namespace
}  // namespace dejamip
