#include "files/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <memory>

#include "dejamip/model.hpp"

namespace dejamip {
namespace {

namespace fs = std::filesystem;
using Stream = std::unique_ptr<std::FILE, decltype([](std::FILE* stream) { std::fclose(stream); })>;

InputError failure(std::string_view verb, const fs::path& file, int code) {
  return InputError{
      fmt::format("cannot {} {}: {}", verb, file.string(), std::generic_category().message(code))};
}

}  // namespace

std::string read_file(const fs::path& file) {
  const Stream stream(std::fopen(file.c_str(), "rb"));
  if (!stream) throw failure("read", file, errno);
  std::string bytes;
  std::array<char, 1 << 16> block;
  while (!std::feof(stream.get())) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), stream.get()));
    if (std::ferror(stream.get())) throw failure("read", file, errno);
  }
  return bytes;
}

void write_file(const fs::path& file, std::string_view bytes) {
  static std::atomic<int> drafts = 0;
  std::error_code ignored;
  const bool direct = fs::exists(file, ignored) && !fs::is_regular_file(file, ignored);
  const fs::path target =
      fs::is_regular_file(file, ignored) ? fs::canonical(file) : file;  // Keeps a link a link.
  const fs::path draft =
      direct ? file : fs::path(fmt::format("{}.{}-{}.tmp", target.string(), getpid(), drafts++));

  const Stream stream(std::fopen(draft.c_str(), "wb"));
  const bool written =
      stream && std::fwrite(bytes.data(), 1, bytes.size(), stream.get()) == bytes.size() &&
      std::fflush(stream.get()) == 0 &&
      (direct || (fsync(fileno(stream.get())) == 0 && std::rename(draft.c_str(), target.c_str()) == 0));
  if (written) return;
  const int code = errno;
  if (!direct) fs::remove(draft, ignored);
  throw failure("write", file, code);
}

}  // namespace dejamip
