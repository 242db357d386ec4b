#include <sys/wait.h>

#include "io/scratch_files.hpp"
#include "jobs/processes.hpp"
#include "jobs/resumable.hpp"
#include "support/simulated_executor.hpp"

namespace dejamip {
namespace {

using testing::SimulatedExecutor;
using testing::steady_run;
using Jobs = testing::ScratchFiles;
/// Inside a test, Run names one of gtest's members.
using JobRun = Run;

const Identity identity{"ours", "peers"};

Job job_with(double cap) { return {.file = "a.mps", .file_hash = 7, .cap = cap}; }

Run run_in_shell(const std::string& script, const Job& job) {
  const auto executor = local_processes({"/bin/sh", "-c", script}, 1, Deadline());
  executor->start(0, job);
  return executor->wait(infinity).value().run;
}

void put(Store& store, const Job& job, double seconds) {
  Run run = steady_run(job, seconds);
  run.cap = job.cap;
  store.put(job, run);
}

TEST_F(Jobs, SurviveEncodingWithInfinitiesAndArbitraryBytes) {
  const Job job{"caf\xE9.mps", 1ULL << 63, std::string("\0\xFF\x80", 3), {.seed = 3, .peer = true}};
  const Job copy = decode_job(encode(job)).value();
  EXPECT_EQ(std::tie(copy.file, copy.file_hash, copy.policy, copy.cap),
            std::tie(job.file, job.file_hash, job.policy, job.cap));
  EXPECT_EQ(copy.conditions.describe(), job.conditions.describe());

  const std::string bytes =
      encode(JobRun{.phase_seconds = {{Phase::cuts, 2}}, .solution = {0.1}, .pseudocosts = {{1, 2, 3, 4}}});
  const JobRun run = decode_run(bytes).value();
  EXPECT_EQ(run.bound, -infinity);
  EXPECT_EQ(run.phase_seconds.at(Phase::cuts), 2);
  EXPECT_EQ(run.solution, std::vector{0.1});
  EXPECT_EQ(run.pseudocosts.at(0).down_count, 3);
  EXPECT_FALSE(decode_run(bytes.substr(0, bytes.size() - 1)));
}

TEST_F(Jobs, AFinishedRunAnswersLooserCapsAndAnUnfinishedOneOnlyItsOwn) {
  Store store(folder, identity);
  put(store, job_with(2), 5);
  EXPECT_FALSE(store.find(job_with(2))->finished());
  EXPECT_FALSE(store.find(job_with(3)));
  put(store, job_with(10), 5);
  EXPECT_TRUE(store.find(job_with(6))->finished());
  EXPECT_TRUE(store.find(job_with(infinity))->finished());
  EXPECT_FALSE(store.find(job_with(4)));
  EXPECT_FALSE(store.find(job_with(2))->finished());
}

TEST_F(Jobs, AreNamedByContentAndOnlyPeersOutliveARebuild) {
  Store store(folder, identity);
  const Job ours = job_with(10);
  Job peer = ours, renamed = ours, other_seed = ours, other_policy = ours;
  peer.conditions.peer = true;
  renamed.file = "b.mps";
  other_seed.conditions.seed = 1;
  other_policy.policy = "p";
  put(store, ours, 1);
  EXPECT_TRUE(store.find(renamed));
  for (const Job& job : {peer, other_seed, other_policy}) EXPECT_FALSE(store.find(job));

  put(store, peer, 1);
  const Store rebuilt(folder, {"rebuilt", "peers"}), upgraded(folder, {"ours", "newer peers"});
  EXPECT_FALSE(rebuilt.find(ours));
  EXPECT_TRUE(rebuilt.find(peer));
  EXPECT_FALSE(upgraded.find(peer));
}

TEST_F(Jobs, TheStoreStaysWithinItsLimitAndKeepsWhatWasUsedLast) {
  const std::string entry(100'000, 'x');
  Store store(folder, identity, 5 * entry.size());
  for (int key = 0; key < 12; ++key) {
    store.write(key, entry);
    std::filesystem::last_write_time(
        store.path(key), std::filesystem::file_time_type::clock::now() - std::chrono::hours(20 - key));
    EXPECT_TRUE(store.read(0));
  }
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 5);
  EXPECT_TRUE(store.read(11));
  EXPECT_FALSE(store.read(1));
}

TEST_F(Jobs, ARecalledRunIsNotRunAgainButIsCharged) {
  Store store(folder, identity);
  put(store, job_with(10), 6);
  const auto never = [](const Job&) -> JobRun { throw std::logic_error("it ran"); };
  const auto executor = resumable(std::make_unique<SimulatedExecutor>(2, never), store);
  executor->start(4, job_with(20));
  EXPECT_EQ(executor->wait(infinity).value().ticket, 4);
  EXPECT_EQ(executor->now(), 3);
}

TEST_F(Jobs, AWorkerReturnsItsRun) {
  const auto file = save("run", encode(JobRun{.status = Status::optimal, .objective = 42}));
  const JobRun run = run_in_shell("cat " + file.string(), job_with(60));
  EXPECT_TRUE(run.finished());
  EXPECT_EQ(run.objective, 42);
  EXPECT_EQ(run.cap, 60);
  EXPECT_GT(run.seconds, 0);
}

TEST_F(Jobs, CrashesKillsAndOverrunsAreOutcomes) {
  const JobRun crash = run_in_shell("echo first >&2; echo last words >&2; exit 3", job_with(60));
  EXPECT_EQ(crash.ending, Ending::crashed);
  EXPECT_EQ(crash.message, "it ended with exit code 3: last words");
  EXPECT_EQ(run_in_shell("kill -USR1 $$", job_with(60)).ending, Ending::crashed);
  EXPECT_EQ(run_in_shell("kill -KILL $$", job_with(60)).ending, Ending::out_of_memory);
  EXPECT_EQ(run_in_shell("exec sleep 600", job_with(0.01)).ending, Ending::overran);
  Job small = job_with(60);
  small.conditions.memory_bytes = 1 << 20;
  EXPECT_EQ(run_in_shell("exec dd if=/dev/zero of=/dev/null bs=100M", small).ending, Ending::out_of_memory);
}

TEST_F(Jobs, AnInterruptEndsTheWaitAndLeavesNoWorker) {
  std::atomic<bool> stop = false;
  auto executor = local_processes({"/bin/sh", "-c", "exec sleep 600"}, 2, Deadline().or_when(stop));
  executor->start(0, job_with(600));
  executor->start(1, job_with(600));
  EXPECT_FALSE(executor->wait(0.01));
  executor->cancel(0);
  stop = true;
  EXPECT_THROW(executor->wait(infinity), Interrupted);
  executor.reset();
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

}  // namespace
}  // namespace dejamip
