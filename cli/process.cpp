#include "process.hpp"

#include <sched.h>

#include <csignal>
#include <cstdlib>
#include <ctime>

#include "commands.hpp"

namespace dejamip::cli {
namespace {

/// Loading the shared libraries comes before any code of ours, and shows as processor time. The cap is for
/// a process that did other work before it became this program.
const Deadline::Clock::time_point process_start =
    Deadline::Clock::now() -
    std::chrono::microseconds(std::min<std::clock_t>(std::clock() * 1'000'000 / CLOCKS_PER_SEC, 100'000));

std::atomic<bool> interrupted = false;
std::atomic<int> signals = 0;

/// One request to stop often arrives twice, sent to the process and to its group.
void on_signal(int) {
  interrupted = true;
  if (++signals >= 3) std::_Exit(exit_interrupted);
}

Deadline interruptible(const Deadline& deadline) {
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  return deadline.or_when(interrupted);
}

}  // namespace

Deadline process_deadline(double seconds) { return interruptible(Deadline(seconds, process_start)); }

Deadline deadline_from_now(double seconds) { return interruptible(Deadline(seconds)); }

int available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace dejamip::cli
