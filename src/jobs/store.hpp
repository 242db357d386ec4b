#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "jobs/job.hpp"

namespace dejamip {

/// The machine and the code that a timing belongs to.
struct Identity {
  std::string ours;
  std::string peers;  ///< Leaves out our own program, so that the peers' runs outlive a rebuild.

  [[nodiscard]] static Identity of_this_process();
};

/// Results by the hash of what made them, one file each. Any number of processes may share a folder.
/// Past its size limit, the files used longest ago go.
class Store {
 public:
  using Key = std::uint64_t;

  /// Under XDG_CACHE_HOME, or else ~/.cache.
  [[nodiscard]] static std::filesystem::path default_folder();

  /// Throws InputError if the folder cannot be written.
  Store(std::filesystem::path folder, Identity identity, std::uintmax_t limit_bytes = 1 << 30);

  /// Names `what`, as made by this machine and program under `conditions`.
  [[nodiscard]] Key key(std::string_view what, const Conditions& conditions) const;
  [[nodiscard]] Key key(const Job& job) const;
  [[nodiscard]] std::filesystem::path path(Key key) const;

  [[nodiscard]] std::optional<std::string> read(Key key) const;
  /// Atomic. A failure, such as a full disk, loses this entry and nothing else.
  void write(Key key, std::string_view bytes);

  /// A run of this very job, or a finished one that had a tighter cap or took less than this cap.
  [[nodiscard]] std::optional<Run> find(const Job& job) const;
  void put(const Job& job, const Run& run);

 private:
  [[nodiscard]] Key key(const Job& job, double cap) const;
  void prune();

  std::filesystem::path folder_;
  Identity identity_;
  std::uintmax_t limit_bytes_;
  std::uintmax_t unpruned_bytes_ = 0;
};

}  // namespace dejamip
