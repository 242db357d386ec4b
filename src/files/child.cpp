#include "files/child.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <system_error>

#include "files/files.hpp"

namespace dejamip {
namespace {

void require(bool succeeded, const char* action) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), action);
}

std::string path_of(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

}  // namespace

Scratch::Scratch() : descriptor_(memfd_create("dejamip", MFD_CLOEXEC)) {
  require(descriptor_ >= 0, "cannot make a scratch file");
}

Scratch::~Scratch() { close(descriptor_); }

std::string Scratch::path() const { return path_of(descriptor_); }

void write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    require(written > 0, "cannot pass data to or from a worker");
    bytes.remove_prefix(written);
  }
}

std::string read_all(int descriptor) { return read_file(path_of(descriptor)); }

pid_t spawn(std::vector<std::string> command, const Scratch& in, const Scratch& out, const Scratch& errors) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
  // A terminal sends Ctrl-C to the children too. They must not return a result that it cut short.
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGINT);
  sigaddset(&blocked, SIGTERM);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &blocked);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  pid_t pid = 0;
  const int error = posix_spawn(&pid, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + command[0]);
  return pid;
}

std::string how_it_ended(const siginfo_t& exit, const Scratch& errors) {
  std::string said = read_all(errors.descriptor());
  said.erase(said.find_last_not_of('\n') + 1);
  said.erase(0, said.rfind('\n') + 1);
  return fmt::format("ended with {} {}{}{}", exit.si_code == CLD_EXITED ? "exit code" : "signal",
                     exit.si_status, said.empty() ? "" : ": ", said);
}

}  // namespace dejamip
