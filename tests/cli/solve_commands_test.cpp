#include <gmock/gmock.h>

#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>

#include "families/families.hpp"
#include "io/io.hpp"
#include "policy/policy.hpp"
#include "program.hpp"

namespace dejamip {
namespace {

using testing::Exit;
using ::testing::HasSubstr;
using testing::Program;
using Json = nlohmann::json;
using Words = std::vector<std::string>;

std::string case_file(const std::string& name) { return DEJAMIP_TESTS "/cases/" + name; }
const std::string workshop = case_file("mps_objective_constant.mps");

Json json_of(const Exit& exit) {
  EXPECT_EQ(exit.code, 0) << exit.err;
  return Json::parse(exit.out);
}

class EveryEngine : public Program, public ::testing::WithParamInterface<const char*> {};
INSTANTIATE_TEST_SUITE_P(Cli, EveryEngine, ::testing::Values("auto", "native", "scip", "highs"),
                         [](const auto& info) { return info.param; });

TEST_P(EveryEngine, GivesTheExpectedAnswerForEveryCase) {
  std::ifstream table(case_file("expected.tsv"));
  std::string file, status, objective, why;
  std::getline(table, why);
  int cases = 0;
  for (; std::getline(table >> file >> status >> objective, why); ++cases) {
    SCOPED_TRACE(file);
    const Exit exit = run({"solve", case_file(file), "--json", "--engine", GetParam()});
    if (status == "error") {
      EXPECT_EQ(exit.code, 2);
      EXPECT_THAT(exit.err, HasSubstr(file));
      EXPECT_EQ(exit.out, "");
      continue;
    }
    const Json result = json_of(exit);
    EXPECT_EQ(result["status"], status);
    if (status == "optimal") {
      EXPECT_NEAR(result["objective"], std::stod(objective), 1e-5);
    } else {
      EXPECT_TRUE(result["objective"].is_null() && result["bound"].is_null() && result["gap"].is_null());
    }
  }
  EXPECT_GE(cases, 47);
}

TEST_P(EveryEngine, AnInterruptWritesTheBestSolutionAndExitsWith130) {
  write_model(generate("knapsack", std::vector{30, 250}, 1), "hard.mps");
  const pid_t process = start({"solve", "hard.mps", "--json", "--solution", "best.sol", "--engine",
                               GetParam(), "--time-limit", "1m"});
  for (int wait = 0; wait < 6000 && read_file("stderr").find("\n*") == std::string::npos; ++wait)
    usleep(10'000);
  kill(process, SIGINT);
  const Exit exit = finish(process);
  EXPECT_EQ(exit.code, 130);
  const Json result = Json::parse(exit.out);
  EXPECT_EQ(result["status"], "interrupted");
  const Model model = read_model("hard.mps");
  EXPECT_NEAR(model.objective(read_solution(model, "best.sol")), result["objective"], 1e-6);
  EXPECT_EQ(run({"check", "hard.mps", "best.sol"}).code, 0);
}

TEST_P(EveryEngine, TheMemoryLimitEndsWithTheBestSolution) {
  write_model(generate("knapsack", std::vector{30, 250}, 1), "hard.mps");
  write_file("start.sol", "take_1 1\n");
  const Json result =
      json_of(run({"solve", "hard.mps", "--json", "--start", "start.sol", "--solution", "best.sol",
                   "--engine", GetParam(), "--memory-limit", "1M", "--time-limit", "1m"}));
  EXPECT_EQ(result["status"], "memory_limit");
  EXPECT_GT(result["objective"], 0);
  const Model model = read_model("hard.mps");
  EXPECT_NEAR(model.objective(read_solution(model, "best.sol")), result["objective"], 1e-6);
}

TEST_F(Program, AnAmbiguousFileIsRefusedOrSolvedWithAWarning) {
  for (const char* file :
       {"duplicate_entry.mps", "split_column.mps", "quadobj_both_triangles.mps", "lp_solve_dialect.lp"})
    EXPECT_EQ(run({"solve", case_file("ambiguous/") + file}).code, 2) << file;
  const std::pair<const char*, Json> readings[] = {{"marker_without_bounds.mps", -12},
                                                   {"negative_upper_bound.mps", nullptr},
                                                   {"negative_upper_bound.lp", nullptr},
                                                   {"two_rhs_sets.mps", 0},
                                                   {"bound_on_unknown_column.mps", -26}};
  for (const auto& [file, objective] : readings) {
    const Exit exit = run({"solve", case_file("ambiguous/") + file, "--json", "--quiet"});
    const Json result = json_of(exit);
    EXPECT_EQ(result["objective"], objective) << file;
    EXPECT_THAT(exit.err, HasSubstr(result["warnings"].at(0).get<std::string>()));
  }
}

TEST_F(Program, TheReportGoesToStandardOutputAndTheLogToStandardError) {
  const Exit exit = run({"solve", workshop, "--json"});
  const Json result = json_of(exit);
  for (const char* key :
       {"status", "objective", "bound", "gap", "seconds", "nodes", "engine", "trace", "parts", "warnings"})
    EXPECT_TRUE(result.contains(key)) << key;
  EXPECT_EQ(result["trace"].back()[1], 132);
  EXPECT_LE(result["trace"].back()[0], result["seconds"]);
  EXPECT_THAT(exit.err, HasSubstr("incumbent"));
  const Exit quiet = run({"solve", "--quiet", "--without", "memory", workshop});
  EXPECT_THAT(quiet.out, HasSubstr("objective  132\n"));
  EXPECT_THAT(quiet.err, ::testing::Not(HasSubstr("incumbent")));
}

TEST_F(Program, TakesOptionsAsPeopleTypeThem) {
  const Json relaxed = json_of(run({"solve", workshop, "--json", "--continuous", "--time-limit", "1.5h",
                                    "--memory-limit", "1.5GB", "--gap", "1%", "--threads", "2", "--seed", "7",
                                    "--deterministic", "--engine", "scip", "--set", "restarts=off"}));
  EXPECT_NEAR(relaxed["objective"], 132.4, 1e-6);
  EXPECT_EQ(json_of(run({"solve", workshop, "--json", "--time-limit", "0"}))["status"], "time_limit");
  EXPECT_THAT(run({"--version"}).out, ::testing::StartsWith("dejamip "));
}

TEST_F(Program, BadUsageExitsWithTwoAndNamesTheCause) {
  const Words mistakes[] = {{"--time-limit", "-3"},
                            {"--time-limit", "1,5"},
                            {"--gap", "nan"},
                            {"--threads", "0"},
                            {"--memory-limit", "4000"},
                            {"--engine", "gurobi"},
                            {"--no-such-flag"},
                            {"--seed", "1.5"},
                            {"--engine", "scip", "--set", "colour"},
                            {"--policy", "missing.policy"},
                            {"--start", "missing.sol"},
                            {"--solution", "missing/best.sol"},
                            {"--solution", "."}};
  for (const Words& mistake : mistakes) {
    Words words{"solve", workshop};
    words.insert(words.end(), mistake.begin(), mistake.end());
    const Exit exit = run(words);
    EXPECT_EQ(exit.code, 2) << mistake.back();
    EXPECT_THAT(exit.err, HasSubstr(mistake.back()));
    EXPECT_EQ(exit.out, "");
  }
  EXPECT_EQ(run({}).code, 2);
}

TEST_F(Program, TheSolutionNeverReplacesTheModel) {
  std::filesystem::copy_file(workshop, "model.mps");
  std::filesystem::create_symlink("model.mps", "link.sol");
  for (const char* name : {"./model.mps", "link.sol"})
    EXPECT_EQ(run({"solve", "model.mps", "--solution", name}).code, 2);
  EXPECT_EQ(read_file("model.mps"), read_file(workshop));
}

TEST_F(Program, TheSolutionNeverReplacesAnotherModelOrAPolicy) {
  std::filesystem::copy_file(workshop, "other.mps");
  Policy{}.save("plant");
  for (const char* name : {"other.mps", "plant"}) {
    const std::string before = read_file(name);
    EXPECT_EQ(run({"solve", workshop, "--solution", name}).code, 2) << name;
    EXPECT_EQ(read_file(name), before);
  }
}

TEST_F(Program, ASolutionOnRedirectedOutputLeavesTheReportThere) {
  const Exit exit = run({"solve", workshop, "--solution", "/dev/stdout"});
  EXPECT_THAT(exit.out, ::testing::StartsWith("=obj= 132\n"));
  EXPECT_THAT(exit.out, HasSubstr("status     optimal"));
}

TEST_F(Program, AnEarlierSolutionFileKeepsItsPermissionsAndIsNeverLeftStaleInSilence) {
  using std::filesystem::perms;
  write_file("best.sol", "earlier");
  std::filesystem::permissions("best.sol", perms::owner_all);
  const Exit none = run(
      {"solve", case_file("solve_infeasible_with_ray.lp"), "--solution", "best.sol", "--quiet", "--json"});
  EXPECT_THAT(none.err, HasSubstr("best.sol was not written"));
  EXPECT_EQ(json_of(none)["warnings"].size(), 1);
  EXPECT_EQ(read_file("best.sol"), "earlier");
  EXPECT_EQ(run({"solve", workshop, "--solution", "best.sol"}).code, 0);
  EXPECT_EQ(std::filesystem::status("best.sol").permissions(), perms::owner_all);
}

TEST_F(Program, APoolIsWrittenAndItsSolutionsServeAsStarts) {
  write_model(generate("knapsack", std::vector{3, 20}, 1), "model.lp");
  const Json pooled = json_of(
      run({"solve", "model.lp", "--json", "--engine", "scip", "--pool", "2", "--solution", "best.sol"}));
  const Json restarted = json_of(run({"solve", "model.lp", "--json", "--start", "best.2.sol"}));
  EXPECT_EQ(restarted["trace"][0][1], pooled["pool"].at(1));
  EXPECT_EQ(restarted["objective"], pooled["pool"][0]);
}

TEST_F(Program, CheckRefusesAViolationAndABigMLeak) {
  const auto check = [](const char* solution) {
    write_file("point.sol", solution);
    return run({"check", case_file("solve_big_m_leak.lp"), "point.sol"});
  };
  const Exit good = check("open2 1\nflow2 5\n"), short_of_need = check("open2 1\nflow2 4\n");
  EXPECT_EQ(good.code, 0);
  EXPECT_THAT(good.out, HasSubstr("910"));
  EXPECT_EQ(short_of_need.code, 1);
  EXPECT_THAT(short_of_need.out, HasSubstr("need"));
  EXPECT_EQ(check("open1 5e-9\nflow1 5\n").code, 1);
  EXPECT_EQ(check("open2 0.6\nflow2 5\n").code, 1);
  EXPECT_EQ(check("open2 one\n").code, 2);
  EXPECT_EQ(check("=obj= 910.0001\nopen2 1\nflow2 5\n").code, 0);
  const Exit boast = check("=obj= 905\nopen2 1\nflow2 5\n");
  EXPECT_EQ(boast.code, 1);
  EXPECT_THAT(boast.out, HasSubstr("states the objective 905, but its values give 910"));
}

TEST_F(Program, InspectDescribesModelsAndPolicies) {
  Model model = read_model(workshop);
  model.name = "caf\xe9";  // Latin-1, which is not valid in JSON.
  write_model(model, "model.mps");
  const Json described = json_of(run({"inspect", "model.mps", "--json"}));
  EXPECT_EQ(described["column_types"]["integer"], 2);
  EXPECT_EQ(described["constant"], 100);

  Policy{.parts = {{"future", 3}}, .measured = {{"speed-up", "4.5"}}}.save("plant");
  EXPECT_EQ(json_of(run({"inspect", "plant", "--json"}))["parts"][0]["version"], 3);
  EXPECT_THAT(run({"inspect", "plant"}).out, HasSubstr("4.5"));
  EXPECT_EQ(json_of(run({"solve", workshop, "--json", "--policy", "plant"}))["warnings"].size(), 1);
  EXPECT_EQ(run({"inspect", case_file("bad_html.lp")}).code, 2);
}

}  // namespace
}  // namespace dejamip
