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

/// Standard output or error if it is redirected to this regular file, and else null.
std::FILE* standard_stream_to(const fs::path& file) {
  std::error_code ignored;
  if (fs::equivalent(file, "/dev/stdout", ignored)) return stdout;
  return fs::equivalent(file, "/dev/stderr", ignored) ? stderr : nullptr;
}

bool put(std::string_view bytes, std::FILE* stream) {
  return stream != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() &&
         std::fflush(stream) == 0;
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

bool is_stream(const fs::path& file) {
  std::error_code ignored;
  return fs::is_other(file, ignored) || standard_stream_to(file) != nullptr;
}

void write_file(const fs::path& file, std::string_view bytes) {
  if (is_stream(file)) {
    std::FILE* const standard = standard_stream_to(file);
    const Stream opened(standard == nullptr ? std::fopen(file.c_str(), "wb") : nullptr);
    if (!put(bytes, opened ? opened.get() : standard)) throw failure("write", file, errno);
    return;
  }
  static std::atomic<int> drafts = 0;
  std::error_code ignored;
  const fs::file_status old = fs::status(file, ignored);
  const fs::path target = fs::exists(old) ? fs::canonical(file) : file;  // Keeps a link a link.
  const fs::path draft = fmt::format("{}.{}-{}.tmp", target.string(), getpid(), drafts++);

  const Stream stream(std::fopen(draft.c_str(), "wb"));
  if (stream && fs::exists(old)) fs::permissions(draft, old.permissions(), ignored);
  if (put(bytes, stream.get()) && fsync(fileno(stream.get())) == 0 &&
      std::rename(draft.c_str(), target.c_str()) == 0)
    return;
  const int code = errno;
  fs::remove(draft, ignored);
  throw failure("write", file, code);
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code error;
  if (std::filesystem::create_directories(folder, error); error)
    throw InputError(fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
}

}  // namespace dejamip
