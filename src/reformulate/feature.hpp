#pragma once
#include <initializer_list>
#include <string_view>
#include <vector>

namespace dejamip {

/// One input of a selector. Stored selectors rely on each one's place and meaning: add only at the end of a
/// list.
struct Feature {
  std::string_view name;
  int trend = 0;  ///< 1 if more of it can only favour a yes, -1 if only speak against it, else 0.
};

[[nodiscard]] inline double share(double part, double whole) { return whole > 0 ? part / whole : 0; }

[[nodiscard]] inline std::vector<float> as_floats(std::initializer_list<double> values) {
  return {values.begin(), values.end()};
}

}  // namespace dejamip
