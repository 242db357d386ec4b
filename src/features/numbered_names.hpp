#pragma once
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace dejamip {

/// A list of names, each taken apart into its text and the numbers and dates in it.
///
/// A name's sum is a hash of its text, plus each value times a hash of that value's field, modulo 2^64. So
/// the sum that a name had before its dates moved on takes one multiplication, and no text need be kept.
struct NumberedNames {
  /// One place in the names that start with one word, such as the first date of those that start with `work`.
  struct Field {
    std::uint32_t id;
    bool is_date;
    std::uint64_t factor;
    std::int64_t first, last;  ///< The range of its values.
    int count = 0;
  };
  struct Value {
    int name, field;
    std::int64_t value;
  };

  std::vector<std::uint64_t> sums;
  std::vector<Field> fields;
  std::vector<Value> values;

  /// Whether 01/02/2027 has its day or its month first is settled by all the names together. Week numbers
  /// that pass the end of a year count on from 52 or 53.
  [[nodiscard]] static NumberedNames of(std::span<const std::string> names);
};

/// A hash of each sum, of 31 bits.
[[nodiscard]] std::vector<double> keys_of(std::span<const std::uint64_t> sums);

}  // namespace dejamip
