#pragma once
#include <span>
#include <string>
#include <string_view>

namespace dejamip {

/// One of safetensors' little-endian element types.
struct Dtype {
  std::string_view name;
  std::size_t width;  ///< In bytes.
  bool (*holds)(std::span<const double> values);
  void (*append)(std::span<const double> values, std::string& bytes);
  void (*read)(const char* bytes, std::span<double> values);
};

/// The narrowest type that loses nothing of `values`.
[[nodiscard]] const Dtype& narrowest_dtype(std::span<const double> values);

/// Null for a type that policies do not use.
[[nodiscard]] const Dtype* find_dtype(std::string_view name);

}  // namespace dejamip
