#include "jobs/processes.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <ctime>
#include <mutex>
#include <thread>

#include "files/child.hpp"
#include "model/resident.hpp"

namespace dejamip {
namespace {

constexpr double watch_interval = 0.05;
constexpr const char* parent_variable = "DEJAMIP_PARENT";

/// Solvers poll their limits, so each gets some slack before it is killed.
double overrun_limit(double cap) { return 1.1 * cap + 1; }
double resident_limit(std::int64_t memory_bytes) { return 1.25 * memory_bytes + (64 << 20); }

/// One process. A thread waits for its end, so that its time is right however busy the parent is.
class Worker {
 public:
  Worker(const std::vector<std::string>& command, const Job& job, std::mutex& mutex,
         std::condition_variable& changed)
      : cap_(job.cap), memory_bytes_(job.conditions.memory_bytes) {
    const Scratch input;
    write_all(input.descriptor(), encode(job));
    lseek(input.descriptor(), 0, SEEK_SET);
    clock_ = Deadline();
    pid_ = spawn(command, input, output_, errors_);
    watcher_ = std::thread([this, &mutex, &changed] {
      // WNOWAIT keeps the process id ours, and so safe to kill, until the destructor reaps it.
      while (waitid(P_PID, pid_, &exit_, WEXITED | WNOWAIT) != 0 && errno == EINTR) continue;
      seconds_ = clock_.elapsed();
      const std::scoped_lock lock(mutex);
      ended_ = true;
      changed.notify_all();
    });
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    kill(pid_, SIGKILL);
    watcher_.join();
    waitpid(pid_, nullptr, 0);
  }

  [[nodiscard]] bool ended() const { return ended_; }

  void enforce_limits() {
    if (clock_.elapsed() > overrun_limit(cap_)) killed_for_ = Ending::overran;
    if (memory_bytes_ != unlimited && resident_bytes(std::to_string(pid_)) > resident_limit(memory_bytes_))
      killed_for_ = Ending::out_of_memory;
    if (killed_for_) kill(pid_, SIGKILL);
  }

  /// Once it has ended.
  [[nodiscard]] Run result() const {
    Run run = decode_run(read_all(output_.descriptor())).value_or(failure());
    run.cap = cap_;
    run.seconds = seconds_;
    return run;
  }

 private:
  [[nodiscard]] Run failure() const {
    if (killed_for_ == Ending::overran) return {Ending::overran, "it overran its time limit and was killed"};
    if (killed_for_) return {Ending::out_of_memory, "it passed the memory limit and was killed"};
    if (exit_.si_code != CLD_EXITED && exit_.si_status == SIGKILL)
      return {Ending::out_of_memory, "it was killed, most likely for lack of memory"};
    return {Ending::crashed, "it " + how_it_ended(exit_, errors_)};
  }

  double cap_;
  std::int64_t memory_bytes_;
  Scratch output_, errors_;
  Deadline clock_;
  pid_t pid_ = 0;
  std::optional<Ending> killed_for_;
  siginfo_t exit_{};
  double seconds_ = 0;
  std::atomic<bool> ended_ = false;
  std::thread watcher_;
};

class LocalProcesses final : public Executor {
 public:
  LocalProcesses(std::vector<std::string> command, int slots, const Deadline& interrupt)
      : command_(std::move(command)), slots_(slots), interrupt_(interrupt) {
    setenv(parent_variable, std::to_string(getpid()).c_str(), 1);
    std::signal(SIGCHLD, SIG_DFL);  // If it were inherited as ignored, workers could not be waited for.
  }

  [[nodiscard]] int slots() const override { return slots_; }
  double now() override { return clock_.elapsed(); }
  void start(Ticket ticket, Job job) override {
    workers_.try_emplace(ticket, command_, job, mutex_, changed_);
  }
  void cancel(Ticket ticket) override { workers_.erase(ticket); }

  std::optional<Done> wait(double until) override {
    const auto first_ended = [&] {
      return std::ranges::find_if(workers_, [](const auto& entry) { return entry.second.ended(); });
    };
    while (true) {
      if (interrupt_.stopped()) throw Interrupted();
      if (const auto found = first_ended(); found != workers_.end()) {
        Done done{found->first, found->second.result()};
        workers_.erase(found);
        return done;
      }
      if (now() >= until) return std::nullopt;
      for (auto& [ticket, worker] : workers_) worker.enforce_limits();
      std::unique_lock lock(mutex_);
      changed_.wait_for(lock, std::chrono::duration<double>(std::min(watch_interval, until - now())),
                        [&] { return first_ended() != workers_.end(); });
    }
  }

 private:
  std::vector<std::string> command_;
  int slots_;
  Deadline interrupt_;
  Deadline clock_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<Ticket, Worker> workers_;
};

}  // namespace

std::unique_ptr<Executor> local_processes(std::vector<std::string> command, int slots,
                                          const Deadline& interrupt) {
  return std::make_unique<LocalProcesses>(std::move(command), slots, interrupt);
}

void serve_job(const std::function<Run(const Job&)>& work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // The parent may have died before that call.
  const char* parent = std::getenv(parent_variable);
  if (parent == nullptr || parent != std::to_string(getppid()))
    throw InputError("a worker is started by `dejamip train` or `dejamip bench`, not by hand");
  const std::optional<Job> job = decode_job(read_all(STDIN_FILENO));
  if (!job) throw InputError("standard input holds no job");

  const int output = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);  // What a library prints must not land in the result.
  Run run;
  try {
    run = work(*job);
  } catch (const InputError& error) {
    run = {Ending::rejected, error.what()};
  } catch (const std::bad_alloc&) {
    run = {Ending::out_of_memory, "it ran out of memory"};
  }
  run.processor_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  write_all(output, encode(run));
}

}  // namespace dejamip
