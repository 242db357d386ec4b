#include <gmock/gmock.h>
#include <poll.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "io/io.hpp"
#include "policy/policy.hpp"
#include "program.hpp"
#include "support/oracle.hpp"

namespace dejamip {
namespace {

using testing::Exit;
using ::testing::HasSubstr;
using Json = nlohmann::json;
using Words = std::vector<std::string>;
namespace fs = std::filesystem;

class Training : public testing::Program {
 protected:
  static void generate(const std::string& family, const std::string& size, int count,
                       const std::string& folder) {
    ASSERT_EQ(run({"generate", family, "--size", size, "-n", std::to_string(count), "-o", folder}).code, 0);
  }
  static double optimum(const std::string& file) {
    return testing::optimum_by_enumeration(read_model(file)).value();
  }
  static void wait_for_log(std::string_view words) {
    for (int tries = 0; tries < 6000 && read_file("stderr").find(words) == std::string::npos; ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
};

TEST_F(Training, SurvivesBadFilesAndGivesAPolicyThatKeepsEveryOptimum) {
  generate("knapsack", "2x12", 7, "history");
  generate("indset", "12", 1, "other");
  fs::rename("history/knapsack_0007.mps", "today.mps");
  write_file("history/knapsack_0002b.mps", "NAME cut\nROWS\n N cost\n");
  write_file("history/knapsack_0005b.lp", "Minimize\n x\nSubject To\n x >= 2\n x <= 1\nGeneral\n x\nEnd\n");
  fs::copy_file("history/knapsack_0005b.lp", "history/notes.txt");
  const Exit trained =
      run({"train", "history", "-o", "p.policy", "--budget", "4", "--keep", "settings,memory"});
  ASSERT_EQ(trained.code, 0) << trained.err;
  EXPECT_THAT(trained.err, HasSubstr("knapsack_0002b.mps"));
  EXPECT_THAT(trained.out, HasSubstr("Trained on 7 instances"));

  const Json solved = Json::parse(run({"solve", "today.mps", "--policy", "p.policy", "--json"}).out);
  EXPECT_NEAR(solved["objective"], optimum("today.mps"), 1e-6);
  ASSERT_EQ(solved["parts"].size(), 2);
  for (const Json& part : solved["parts"]) EXPECT_GT(part["calls"], 0) << part;

  const Exit stranger = run({"solve", "other/indset_0001.mps", "--policy", "p.policy", "--json"});
  EXPECT_NEAR(Json::parse(stranger.out)["objective"], optimum("other/indset_0001.mps"), 1e-6);
  EXPECT_THAT(stranger.err, HasSubstr("unlike the family"));
}

TEST_F(Training, ForOneEngineWithFixedKnobsAndAChosenBranchingModel) {
  generate("knapsack", "4x18", 9, "history");
  fs::rename("history/knapsack_0009.mps", "today.mps");
  const auto train = [](const std::string& engine, const std::string& keep) {
    return run({"train", "history", "-o", "p.policy", "--budget", "8", "--engine", engine, "--set",
                "cuts=off", "--only", "branching", "--keep", keep});
  };
  EXPECT_THAT(train("auto", "branching").err, HasSubstr("--set needs --engine"));
  EXPECT_THAT(train("native", "branching.best").err, HasSubstr("branching.gcnn"));
  const Exit trained = train("native", "branching.hybrid");
  ASSERT_EQ(trained.code, 0) << trained.err;
  const Policy policy = Policy::load("p.policy");
  EXPECT_EQ(policy.parts.at(0).tensors.at("network.shape").values.size(), 9);
  EXPECT_EQ(policy.parts.at(1).fields,
            (std::map<std::string, std::string>{{"engine", "native"}, {"knob.cuts", "off"}}));
  const Json solved = Json::parse(run({"solve", "today.mps", "--policy", "p.policy", "--json"}).out);
  EXPECT_NEAR(solved["objective"], optimum("today.mps"), 1e-6);
  EXPECT_GT(solved["parts"][0]["calls"], 1);
}

TEST_F(Training, ForThePrimalGoalWithNetworksAndThenFromThatPolicyWithOneMoreDay) {
  generate("knapsack", "2x14", 8, "history");
  fs::rename("history/knapsack_0008.mps", "today.mps");
  fs::rename("history/knapsack_0007.mps", "yesterday.mps");
  const Exit first = run({"train", "history", "-o", "p.policy", "--budget", "8", "--goal", "primal", "--only",
                          "diving,lns", "--keep", "diving.network,lns"});
  ASSERT_EQ(first.code, 0) << first.err;
  const Words update{"train", "history", "--from", "p.policy", "-o", "p.policy", "--budget", "8"};
  EXPECT_THAT(run(update).err, HasSubstr("every one of these files"));

  const Policy older = Policy::load("p.policy");
  fs::rename("yesterday.mps", "history/knapsack_0007.mps");
  const Exit second = run(update);
  ASSERT_EQ(second.code, 0) << second.err;
  EXPECT_THAT(second.out, HasSubstr("Trained on 1 instances"));
  const Policy newer = Policy::load("p.policy");
  EXPECT_EQ(newer.measured.at("goal"), "primal");
  EXPECT_EQ(newer.family.tensors.at("instances").values, std::vector{7.0});
  ASSERT_EQ(newer.parts.size(), 2);
  EXPECT_NE(newer.parts[0], older.parts[0]);

  for (const char* without : {"memory", "diving.network"}) {
    const Json solved =
        Json::parse(run({"solve", "today.mps", "--policy", "p.policy", "--json", "--without", without}).out);
    EXPECT_NEAR(solved["objective"], optimum("today.mps"), 1e-6);
    EXPECT_GT(solved["parts"][0]["calls"], 1);
  }
  generate("indset", "12", 1, "other");
  EXPECT_THAT(run({"train", "other", "--from", "p.policy", "-o", "q.policy"}).err,
              HasSubstr("unlike the older policy"));
}

TEST_F(Training, GoesOnAfterAKillAndAnInterrupt) {
  generate("knapsack", "2x12", 6, "history");
  const Words command{"train", "history", "-o", "p.policy", "--budget", "8", "--only", "settings"};
  const pid_t killed = start(command);
  wait_for_log("Probing");
  kill(killed, SIGKILL);
  finish(killed);

  const pid_t interrupted = start(command);
  wait_for_log("First to finish");
  kill(interrupted, SIGINT);
  const Exit stopped = finish(interrupted);
  EXPECT_EQ(stopped.code, 130);
  EXPECT_FALSE(fs::exists("p.policy"));

  const Exit resumed = run(command);
  EXPECT_EQ(resumed.code, 0);
  // The log holds measured times, which only a replay can repeat.
  EXPECT_THAT(resumed.err, ::testing::StartsWith(stopped.err.substr(0, stopped.err.find("Interrupted"))));
  EXPECT_THAT(resumed.out, HasSubstr("left out, as asked"));
  EXPECT_EQ(Policy::load("p.policy").measured.at("instances"), "6");
}

TEST_F(Training, RefusesBadRequestsBeforeAnySolve) {
  generate("knapsack", "2x12", 3, "few");
  fs::create_directory("empty");
  write_file("few/knapsack_0002.sol", "take_1 1\n");
  const std::map<Words, std::string> causes{
      {{"train", "few", "-o", "p.policy"}, "at least 5"},
      {{"train", "few", "-o", "nowhere/p.policy"}, "nowhere/p.policy"},
      {{"train", "few", "-o", "few/knapsack_0001.mps"}, "knapsack_0001.mps"},
      {{"train", "few", "-o", "few/knapsack_0002.sol"}, "would overwrite"},
      {{"train", "few", "-o", "p.policy", "--only", "memroy"}, "no part 'memroy'"},
      {{"train", "few", "-o", "p.policy", "--keep", "memory", "--without", "memory"}, "both"},
      {{"train", "empty", "-o", "p.policy"}, "there is no .mps"},
      {{"bench", "missing"}, "cannot read missing"},
      {{"bench", "few", "--policy", "few/knapsack_0001.mps"}, "not a policy"},
      {{"worker"}, "not by hand"}};
  for (const auto& [command, cause] : causes) {
    const Exit exit = run(command);
    EXPECT_EQ(exit.code, 2) << cause;
    EXPECT_THAT(exit.err, HasSubstr(cause));
  }
  EXPECT_FALSE(fs::exists("p.policy"));
}

TEST_F(Training, ScreeningNamesLeakyAndStaleLabelsAmbiguousFilesAndStrangers) {
  fs::create_directory("history");
  const std::string model = read_file(DEJAMIP_TESTS "/cases/solve_big_m_leak.lp");
  for (const std::string need : {"4", "5", "6", "7", "8"}) {
    write_file("history/day" + need + ".lp", std::string(model).replace(model.find(">= 5") + 3, 1, need));
    write_file("history/day" + need + ".sol", "open1 1e-8\nflow1 " + need + "\n");
  }
  fs::remove("history/day4.sol");
  write_solution(read_model("history/day4.lp"), std::vector{0.0, 1.0, 0.0, 3.0}, "history/day4.sol.gz");
  write_file("history/day5.sol", "=obj= 910\nopen2 1\nflow2 6\n");
  fs::copy_file(DEJAMIP_TESTS "/cases/ambiguous/marker_without_bounds.mps", "history/stray.mps");
  const Exit exit = run({"train", "history", "-o", "p.policy", "--budget", "1"});
  EXPECT_EQ(exit.code, 0) << exit.err;
  for (const char* words : {"day8.sol is not feasible: once the integers are rounded",
                            "day4.sol.gz is not feasible", "day5.sol states the objective 910",
                            "warning: history/stray.mps", "1 of 6, such as history/stray.mps"})
    EXPECT_THAT(exit.err, HasSubstr(words));
}

TEST_F(Training, BenchTimesEverySolverOnItsOwnEngineAndRecallsTheRuns) {
  generate("knapsack", "2x12", 2, "today");
  const Exit exit = run({"bench", "today", "--json", "--jobs", "2"});
  ASSERT_EQ(exit.code, 0) << exit.err;
  const Json report = Json::parse(exit.out);
  ASSERT_EQ(report["instances"].size(), 2);
  for (const Json& row : report["instances"]) {
    for (const char* solver : {"dejamip", "scip", "highs", "tuned"})
      EXPECT_NEAR(row["runs"][solver]["objective"], optimum("today/" + row["name"].get<std::string>()), 1e-6);
    EXPECT_EQ(row["runs"]["scip"]["engine"], "scip");
    EXPECT_EQ(row["runs"]["highs"]["engine"], "highs");
    EXPECT_NE(row["runs"]["tuned"]["engine"], "native");
  }
  EXPECT_EQ(run({"bench", "today", "--json", "--jobs", "2"}).out, exit.out);
}

TEST_F(Training, WorkersDieWithTheirParent) {
  generate("knapsack", "2x12", 1, "a");
  generate("knapsack", "30x500", 1, "b");
  // Every descendant inherits the pipe, which therefore closes when the last of them is gone.
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const pid_t parent = start({"bench", "a", "b", "--against", "scip", "--jobs", "4", "--time-limit", "100"});
  close(ends[1]);
  wait_for_log("[2/4]");
  kill(parent, SIGKILL);
  finish(parent);
  pollfd closing{.fd = ends[0], .events = POLLIN};
  EXPECT_EQ(poll(&closing, 1, 30'000), 1);
  close(ends[0]);
}

TEST_F(Training, ReportsHoldTheChartsAndKeepNamesAsText) {
  generate("binpacking", "24", 6, "history");
  fs::rename("history/binpacking_0006.mps", "history/z9<img src=x>.mps");
  ASSERT_EQ(run({"train", "history", "-o", "p.policy", "--budget", "6", "--only", "memory", "--keep",
                 "memory", "--report", "t.html"})
                .code,
            0);
  ASSERT_EQ(run({"bench", "history/z9<img src=x>.mps", "--against", "untrained", "--report", "b.html"}).code,
            0);
  for (const char* file : {"t.html", "b.html"}) {
    const std::string page = read_file(file);
    for (const char* piece : {"z9&#60;img src=x&#62;.mps", "<circle", "<polyline", "Decomposed: "})
      EXPECT_THAT(page, HasSubstr(piece)) << file;
    EXPECT_THAT(page, ::testing::Not(HasSubstr("<img")));
  }
  EXPECT_THAT(read_file("t.html"), HasSubstr("<td>memory<td>kept"));
  EXPECT_EQ(run({"train", "history", "-o", "q", "--report", "q"}).code, 2);
  EXPECT_EQ(run({"bench", "history", "--report", "p.policy"}).code, 2);
}

TEST_F(Training, FitsASelectorOfFormulationsForAQuadraticFamily) {
  generate("qknapsack", "6x60", 14, "history");
  const Exit exit = run({"train", "history", "-o", "p.policy", "--budget", "60", "--only", "linearization",
                         "--keep", "linearization.selector"});
  EXPECT_THAT(exit.out, HasSubstr("chosen for each instance")) << exit.err;
  EXPECT_THAT(run({"solve", "history/qknapsack_0001.mps", "--policy", "p.policy"}).out,
              HasSubstr("linearization: 1 call"));
}

}  // namespace
}  // namespace dejamip
