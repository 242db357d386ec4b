#pragma once
#include <vector>

namespace dejamip {

/// Which block each row of a model belongs to. The columns follow from that: one in no block's rows is the
/// master's, and one in the rows of several links them. So any assignment is valid, and none changes the
/// answer.
struct Decomposition {
  static constexpr int master = -1;
  /// Of a row that is yet to be placed, by the columns that it shares with others.
  static constexpr int open = -2;

  int blocks = 0;
  std::vector<int> block_of_row;

  bool operator==(const Decomposition&) const = default;
};

}  // namespace dejamip
