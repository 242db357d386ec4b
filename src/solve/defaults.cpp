#include "solve/defaults.hpp"

#include <algorithm>

namespace dejamip {
namespace {

constexpr unsigned char bytes[] = {
#include "defaults.inc"
};

}  // namespace

Part default_part(std::string_view name) {
  Policy policy =
      Policy::decode({reinterpret_cast<const char*>(bytes), sizeof bytes}, "the default selectors");
  const auto part = std::ranges::find(policy.parts, name, &Part::name);
  return part == policy.parts.end() ? Part{} : std::move(*part);
}

}  // namespace dejamip
