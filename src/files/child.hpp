// Child processes, and the files through which they are spoken to.
#pragma once
#include <sys/wait.h>

#include <csignal>
#include <string>
#include <string_view>
#include <vector>

namespace dejamip {

/// A file without a name, so that no kill leaves it behind.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  /// Opens it anew within this process, with a position of its own.
  [[nodiscard]] std::string path() const;

 private:
  int descriptor_;
};

void write_all(int descriptor, std::string_view bytes);
/// From the start of the file.
[[nodiscard]] std::string read_all(int descriptor);

/// Starts `command` on these standard streams, deaf to SIGINT and SIGTERM. Throws std::system_error.
[[nodiscard]] pid_t spawn(std::vector<std::string> command, const Scratch& in, const Scratch& out,
                          const Scratch& errors);

/// Such as "ended with exit code 1: " and the last line of `errors`.
[[nodiscard]] std::string how_it_ended(const siginfo_t& exit, const Scratch& errors);

}  // namespace dejamip
