#pragma once

namespace dejamip {

/// Confines a column to an interval, on top of its own bounds.
struct Range {
  int column;
  double lower, upper;
  bool operator==(const Range&) const = default;
};

}  // namespace dejamip
