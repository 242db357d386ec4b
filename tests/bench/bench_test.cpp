#include "bench/bench.hpp"

#include <fmt/format.h>

#include "io/scratch_files.hpp"
#include "support/simulated_executor.hpp"
#include "techniques/settings/settings.hpp"

namespace dejamip {
namespace {

using JobRun = Run;

/// Ours takes 1 s, SCIP 20 s and HiGHS 40 s; any setting makes SCIP four times as quick, and a start halves
/// that.
class Bench : public testing::ScratchFiles {
 protected:
  void SetUp() override {
    for (const char* set : {"history", "today"}) {
      std::filesystem::create_directories(folder / set);
      for (int day = 1; day <= 4; ++day)
        save(fmt::format("{}/{}.lp", set, day),
             fmt::format("Minimize\n x\nSubject To\n x >= {}\nGeneral\n x\nEnd\n", day + 10 * (*set == 't')));
    }
    options.inputs = {folder / "today"};
  }
  JobRun simulate(const Job& job) {
    ++(job.conditions.peer ? peer_runs : our_runs);
    Configuration configuration{"scip"};
    bool started = false;
    for (const Part& part : job.policy.empty() ? std::vector<Part>{} : Policy::decode(job.policy, "").parts) {
      if (part.name == "settings") configuration = Configuration::from_part(part);
      if (part.name != "memory" || part.tensors.at("solutions").values.empty()) continue;
      started = true;
      starts[job.file] = part.tensors.at("solutions").values[0];
    }
    EXPECT_NE(configuration.engine, "native");
    EXPECT_FALSE(configuration.settings.contains("handover"));
    const double peer = configuration.engine == "highs" ? 40 : configuration.settings.empty() ? 20 : 5;
    JobRun run = testing::steady_run(job, job.conditions.peer ? peer * (started ? start_factor : 1) : 1);
    run.solution = read_model(job.file).row_lower;
    if (!job.conditions.peer) run.objective = run.bound = our_optimum;
    return run;
  }
  Benchmark measure(const std::string& program = "first build") {
    Store store(folder / "cache", {program, "peers"});
    const auto make = [this](int slots) {
      return std::make_unique<testing::SimulatedExecutor>(slots,
                                                          [this](const Job& job) { return simulate(job); });
    };
    return bench({store, make, [](std::string_view) {}}, options);
  }
  static bool has(const std::string& text, std::string_view words) {
    return text.find(words) != std::string::npos;
  }

  BenchOptions options;
  double our_optimum = 100, start_factor = 0.5;
  int our_runs = 0, peer_runs = 0;
  std::map<std::filesystem::path, double> starts;
};

TEST_F(Bench, ComparesWithTheFasterDefaultAndTheFastestPreset) {
  const Benchmark benchmark = measure();
  const std::vector<SpeedUp> found = speed_ups(benchmark);
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[0].solver->name, "scip");
  EXPECT_NEAR(found[0].factor, 20, 1e-9);
  EXPECT_NEAR(found[1].factor, 5, 1e-9);
  EXPECT_NEAR(found[1].worst_ratio, 0.2, 1e-9);
  const Totals highs = totals(benchmark, benchmark.solvers[2]);
  EXPECT_EQ(highs.solved, 0);
  EXPECT_NEAR(highs.seconds, 30, 1e-9);
  EXPECT_NEAR(highs.final_gap.value(), 0.0125, 1e-9);
  for (const char* words :
       {"gap 1.25%", "primal integral", "the fastest preset on these very instances", "agree"})
    EXPECT_TRUE(has(to_table(benchmark), words)) << to_table(benchmark);
}

TEST_F(Bench, RunsAndTunesThePeersOnceAcrossRebuilds) {
  options.tune_on = {folder / "history"};
  const std::string first = to_json(measure());
  our_runs = peer_runs = 0;
  EXPECT_EQ(to_json(measure()), first);
  EXPECT_EQ(our_runs, 0);
  EXPECT_EQ(to_json(measure("second build")), first);
  EXPECT_EQ(our_runs, 4);
  EXPECT_EQ(peer_runs, 0);
}

TEST_F(Bench, GivesTheTunedPeerThePreviousSolutionOnlyIfThatHelps) {
  options.tune_on = {folder / "history"};
  options.jobs = 6;
  EXPECT_NEAR(speed_ups(measure()).at(1).factor, 2.5, 1e-9);
  EXPECT_EQ(starts.at(folder / "today/1.lp"), 4);
  EXPECT_EQ(starts.at(folder / "today/4.lp"), 13);

  std::filesystem::remove_all(folder / "cache");
  start_factor = 1.2;
  EXPECT_NEAR(speed_ups(measure()).at(1).factor, 5, 1e-9);
}

TEST_F(Bench, ReportsADisagreement) {
  options.against = {"scip"};
  our_optimum = 101;
  const Benchmark benchmark = measure();
  EXPECT_EQ(disagreements(benchmark).at(0), "1.lp: dejamip proved that nothing beats 101, yet scip has 100");
  EXPECT_TRUE(has(to_table(benchmark), "DISAGREEMENT"));
}

}  // namespace
}  // namespace dejamip
