#pragma once
#include <span>
#include <string_view>
#include <vector>

#include "dejamip/model.hpp"

namespace dejamip {

struct Family {
  std::string_view name, description;
  std::string_view size_syntax;  ///< Such as ROWSxCOLUMNS.
  std::vector<int> default_size;
  std::vector<int> small_size;  ///< One that solves in a moment, for tests.
};

[[nodiscard]] std::span<const Family> families();

/// A feasible, bounded instance, the same on every platform for a family, size and seed. An empty `size`
/// means the default. Throws InputError for an unknown family, or a size that is impossible or past the
/// limit.
/// `number` counts the instances of a seed: each pair of the two has a random stream of its own.
[[nodiscard]] Model generate(std::string_view family, std::span<const int> size, unsigned seed,
                             unsigned number = 0);

}  // namespace dejamip
