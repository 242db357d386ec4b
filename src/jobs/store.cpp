#include "jobs/store.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "engines/peer_versions.hpp"
#include "files/files.hpp"
#include "policy/hash.hpp"

namespace dejamip {
namespace {

namespace fs = std::filesystem;

/// Raise it when a stored run changes its layout or its meaning.
constexpr int layout_version = 1;
/// What a file counts for at least, which bounds the number of files too.
constexpr std::uintmax_t least_file_bytes = 16 << 10;
/// In place of a cap, in the key of a finished run.
constexpr double any_cap = -1;

std::string machine() {
  utsname system{};
  uname(&system);
  std::ifstream processors("/proc/cpuinfo");
  std::string line;
  while (std::getline(processors, line) && !line.starts_with("model name")) continue;
  return fmt::format("{} {} {}", system.nodename, system.machine, line);
}

}  // namespace

Identity Identity::of_this_process() {
  const std::string peers = fmt::format("{}, {}", machine(), peer_versions());
  return {fmt::format("{}, program {:x}", peers, hash_of(read_file("/proc/self/exe"))), peers};
}

fs::path Store::default_folder() {
  for (const auto& [variable, below] : {std::pair{"XDG_CACHE_HOME", ""}, {"HOME", ".cache"}})
    if (const char* value = std::getenv(variable); value != nullptr && *value != '\0')
      return fs::path(value) / below / "dejamip" / "jobs";
  throw InputError("there is nowhere to keep results; set XDG_CACHE_HOME to a folder");
}

Store::Store(fs::path folder, Identity identity, std::uintmax_t limit_bytes)
    : folder_(std::move(folder)), identity_(std::move(identity)), limit_bytes_(limit_bytes) {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error || access(folder_.c_str(), W_OK) != 0)
    throw InputError(fmt::format(
        "cannot keep results in {}; set XDG_CACHE_HOME to a folder that you can write", folder_.string()));
  prune();
}

Store::Key Store::key(std::string_view what, const Conditions& conditions) const {
  return hash_of(what, hash_of(fmt::format("{} {} {}", layout_version, conditions.describe(),
                                           conditions.peer ? identity_.peers : identity_.ours)));
}

Store::Key Store::key(const Job& job, double cap) const {
  return key(fmt::format("{} {:x} {:x} {} {}", job.recording ? "record" : "solve", job.file_hash,
                         hash_of(job.policy), cap, job.cutoff),
             job.conditions);
}

Store::Key Store::key(const Job& job) const { return key(job, job.cap); }

fs::path Store::path(Key key) const { return folder_ / fmt::format("{:016x}", key); }

std::optional<std::string> Store::read(Key key) const {
  std::error_code missing;
  fs::last_write_time(path(key), fs::file_time_type::clock::now(), missing);
  if (missing) return std::nullopt;
  try {
    return read_file(path(key));
  } catch (const InputError&) {
    return std::nullopt;  // Another process pruned it just now.
  }
}

void Store::write(Key key, std::string_view bytes) {
  try {
    write_file(path(key), bytes);
  } catch (const InputError&) {
    return;
  }
  unpruned_bytes_ += std::max<std::uintmax_t>(bytes.size(), least_file_bytes);
  if (unpruned_bytes_ > limit_bytes_ / 8) prune();
}

std::optional<Run> Store::find(const Job& job) const {
  for (const double cap : {job.cap, any_cap})
    if (auto run = decode_run(read(key(job, cap)).value_or("")))
      if (std::min(run->cap, run->seconds) <= job.cap) return run;
  return std::nullopt;
}

void Store::put(const Job& job, const Run& run) {
  // A refusal is quick to repeat, and its cause, such as a file that was away, may pass.
  if (run.ending != Ending::rejected) write(key(job, run.finished() ? any_cap : job.cap), encode(run));
}

void Store::prune() {
  struct File {
    fs::file_time_type used;
    std::uintmax_t bytes;
    fs::path path;
  };
  std::vector<File> files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
    File file{entry.last_write_time(error), std::max(entry.file_size(error), least_file_bytes), entry.path()};
    if (!error) files.push_back(std::move(file));
  }
  std::ranges::sort(files, std::greater{}, &File::used);
  std::uintmax_t total = 0;
  for (const File& file : files) {
    total += file.bytes;
    if (total > limit_bytes_) fs::remove(file.path, error);
  }
  unpruned_bytes_ = 0;
}

}  // namespace dejamip
