#pragma once
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace dejamip {

/// A dense array of numbers, last index fastest.
struct Tensor {
  std::vector<std::size_t> shape;
  std::vector<double> values;
  bool operator==(const Tensor&) const = default;
};

/// What one technique has learned: data, never code.
struct Part {
  std::string name;
  int version = 1;  ///< Of this part's own layout and features.
  std::map<std::string, std::string> fields;
  std::map<std::string, Tensor> tensors;
  bool operator==(const Part&) const = default;
};

struct Policy {
  std::vector<Part> parts;
  /// What the training instances looked like, in the same form as a part.
  Part family;
  /// What training measured, for `inspect`.
  std::map<std::string, std::string> measured;

  /// Throws InputError for a file that is cut, altered, newer than this release or no policy at all.
  [[nodiscard]] static Policy load(const std::filesystem::path& file);
  /// Atomic.
  void save(const std::filesystem::path& file) const;

  /// The contents of its file. Equal policies give equal bytes.
  [[nodiscard]] std::string encode() const;
  /// As `load`; `source` names the bytes in messages.
  [[nodiscard]] static Policy decode(std::string_view bytes, std::string_view source);

  bool operator==(const Policy&) const = default;
};

}  // namespace dejamip
