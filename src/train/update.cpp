#include "train/update.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "files/files.hpp"
#include "io/io.hpp"
#include "policy/hash.hpp"
#include "solve/family.hpp"

namespace dejamip {
namespace {

constexpr const char* seen_key = "file hashes";
constexpr std::size_t most_listed = 10'000;

/// As many bits as a double holds.
double short_hash(std::uint64_t hash) { return static_cast<double>(hash >> 11); }

std::vector<double> seen_by(const Policy& policy) {
  const auto found = policy.family.tensors.find(seen_key);
  return found == policy.family.tensors.end() ? std::vector<double>{} : found->second.values;
}

}  // namespace

void note_as_seen(std::span<const Instance> instances, const Policy* older, Policy& policy) {
  std::vector<double> seen = older != nullptr ? seen_by(*older) : std::vector<double>{};
  for (const Instance& instance : instances) seen.push_back(short_hash(instance.hash));
  if (seen.size() > most_listed) seen.erase(seen.begin(), seen.end() - most_listed);
  policy.family.tensors[seen_key] = {{seen.size()}, seen};
}

std::vector<std::filesystem::path> unseen_files(std::vector<std::filesystem::path> files, const Policy& older,
                                                const Log& log) {
  const std::vector<double> seen = seen_by(older);
  const auto is_seen = [&](const std::filesystem::path& file) {
    try {
      return std::ranges::count(seen, short_hash(hash_of(read_file(file)))) > 0;
    } catch (const InputError&) {
      return false;  // Screening reports it.
    }
  };
  const std::size_t given = files.size();
  std::erase_if(files, is_seen);
  if (files.empty()) throw InputError("the older policy has learned from every one of these files already");
  if (files.size() < given)
    log(fmt::format("Leaving out {} files that the older policy has learned from", given - files.size()));
  return files;
}

void require_same_family(std::span<const Instance> instances, const Policy& older) {
  if (instances.empty()) return;
  if (const auto mismatch = family_mismatch(older.family, read_model(instances.back().file)))
    throw InputError(
        fmt::format("{} is unlike the older policy's family, so train without --from: {} in training",
                    instances.back().file.string(), *mismatch));
}

}  // namespace dejamip
