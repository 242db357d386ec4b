#pragma once
#include <fcntl.h>
#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>

#include "files/files.hpp"

namespace dejamip::testing {

struct Exit {
  int code;  ///< Minus one if a signal ended the program.
  std::string out, err;
};

/// Runs the real program in a fresh folder, which is also the test's current one.
class Program : public ::testing::Test {
 protected:
  void SetUp() override {
    std::string name = std::filesystem::temp_directory_path() / "dejamip-cli-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder_ = name;
    std::filesystem::current_path(folder_);
  }
  void TearDown() override {
    std::filesystem::current_path(home_);
    std::filesystem::remove_all(folder_);
  }

  /// With no environment but a cache of its own, and its output going to the files "stdout" and "stderr".
  static pid_t start(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), DEJAMIP_PROGRAM);
    std::vector<char*> argv(arguments.size() + 1);
    for (std::size_t k = 0; k < arguments.size(); ++k) argv[k] = arguments[k].data();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "stdout", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "stderr", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    std::string cache = "XDG_CACHE_HOME=" + std::filesystem::absolute("cache").string();
    std::vector<char*> environment{cache.data(), nullptr};
    pid_t process = 0;
    const int error = posix_spawn(&process, argv[0], &actions, nullptr, argv.data(), environment.data());
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::system_error(error, std::generic_category(), argv[0]);
    return process;
  }
  static Exit finish(pid_t process) {
    int status = 0;
    waitpid(process, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file("stdout"), read_file("stderr")};
  }
  static Exit run(std::vector<std::string> arguments) { return finish(start(std::move(arguments))); }

 private:
  std::filesystem::path home_ = std::filesystem::current_path(), folder_;
};

}  // namespace dejamip::testing
