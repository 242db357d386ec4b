#include "policy/dtype.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>

namespace dejamip {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class T>
bool holds(std::span<const double> values) {
  return std::is_same_v<T, double> || std::ranges::all_of(values, [](double value) {
           return value >= std::numeric_limits<T>::lowest() && value <= std::numeric_limits<T>::max() &&
                  static_cast<T>(value) == value;
         });
}

template <class T>
void append(std::span<const double> values, std::string& bytes) {
  for (const double value : values)
    bytes.append(std::bit_cast<std::array<char, sizeof(T)>>(static_cast<T>(value)).data(), sizeof(T));
}

template <class T>
void read(const char* bytes, std::span<double> values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    T element;
    std::memcpy(&element, bytes + i * sizeof(T), sizeof(T));
    values[i] = element;
  }
}

template <class T>
constexpr Dtype dtype(std::string_view name) {
  return {name, sizeof(T), holds<T>, append<T>, read<T>};
}

constexpr std::array narrowest_first{dtype<std::uint8_t>("U8"), dtype<std::int16_t>("I16"),
                                     dtype<std::int32_t>("I32"), dtype<float>("F32"), dtype<double>("F64")};

}  // namespace

const Dtype& narrowest_dtype(std::span<const double> values) {
  return *std::ranges::find_if(narrowest_first, [&](const Dtype& type) { return type.holds(values); });
}

const Dtype* find_dtype(std::string_view name) {
  const auto* const found = std::ranges::find(narrowest_first, name, &Dtype::name);
  return found == narrowest_first.end() ? nullptr : found;
}

}  // namespace dejamip
