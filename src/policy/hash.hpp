#pragma once
#include <xxhash.h>

#include <cstdint>
#include <string_view>
#include <type_traits>
#include <vector>

namespace dejamip {

/// The same in every release, so it may be stored. Pass one hash as the seed of the next to chain them.
[[nodiscard]] inline std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed = 0) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

template <class Number>
  requires std::is_arithmetic_v<Number>
[[nodiscard]] std::uint64_t hash_of(const std::vector<Number>& numbers, std::uint64_t seed = 0) {
  return XXH3_64bits_withSeed(numbers.data(), numbers.size() * sizeof(Number), seed);
}

}  // namespace dejamip
