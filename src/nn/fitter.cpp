#include "nn/fitter.hpp"

#include <unistd.h>

#include <fstream>
#include <thread>

#include "files/child.hpp"
#include "nn/wire.hpp"

namespace dejamip::nn {
namespace {

siginfo_t wait_for(pid_t child, const Deadline& interrupt) {
  std::signal(SIGCHLD, SIG_DFL);  // If it were inherited as ignored, there would be nothing to wait for.
  siginfo_t exit{};
  while (waitid(P_PID, child, &exit, WEXITED | WNOHANG) == 0 && exit.si_pid == 0) {
    if (interrupt.expired()) {
      kill(child, SIGKILL);
      waitpid(child, nullptr, 0);
      throw std::runtime_error("the fit was interrupted");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return exit;
}

template <class Answer>
Answer call(const std::filesystem::path& program, const char* job, const auto& question,
            Answer (*receive)(std::istream&), const Deadline& interrupt) {
  const Scratch input, output, errors;
  std::ofstream request(input.path(), std::ios::binary);
  send(request, question);
  if (!request.flush()) throw std::runtime_error("there is no memory left to pass the data to dejamip-fit");

  const siginfo_t exit =
      wait_for(spawn({program, std::to_string(getpid()), job}, input, output, errors), interrupt);
  if (exit.si_code != CLD_EXITED || exit.si_status != 0)
    throw std::runtime_error(program.string() + " " + how_it_ended(exit, errors));
  std::ifstream answer(output.path(), std::ios::binary);
  try {
    return receive(answer);
  } catch (const std::invalid_argument& fault) {
    throw std::runtime_error(program.string() + " gave no answer: " + fault.what());
  }
}

}  // namespace

std::filesystem::path fit_program() {
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  return (folder.filename() == "tests" ? folder.parent_path() / "bin" : folder) / "dejamip-fit";
}

Network fit(const Lesson& lesson, const Deadline& interrupt, const std::filesystem::path& program) {
  check(lesson);
  return call(program, "fit", lesson, receive_network, interrupt);
}

Forest fit(const ForestLesson& lesson, const Deadline& interrupt, const std::filesystem::path& program) {
  return lesson.labels.empty() ? Forest{} : call(program, "forest", lesson, receive_forest, interrupt);
}

AdmmReply ask_admm(const AdmmRequest& request, const Deadline& interrupt,
                   const std::filesystem::path& program) {
  return call(program, "admm", request, receive_admm_reply, interrupt);
}

}  // namespace dejamip::nn
