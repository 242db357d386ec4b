#pragma once
#include "train/instances.hpp"

// What `train --from` needs to know of an older policy's instances.
namespace dejamip {

/// Lists the instances in `policy`, after those of the older one, if there is one.
void note_as_seen(std::span<const Instance> instances, const Policy* older, Policy& policy);

/// The files that `older` has not learned from. Throws InputError if there are none.
[[nodiscard]] std::vector<std::filesystem::path> unseen_files(std::vector<std::filesystem::path> files,
                                                              const Policy& older, const Log& log);

/// Throws InputError if the newest instance is unlike the family of `older`.
void require_same_family(std::span<const Instance> instances, const Policy& older);

}  // namespace dejamip
