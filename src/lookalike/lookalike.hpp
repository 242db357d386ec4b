#pragma once
#include "dejamip/result.hpp"
#include "lookalike/variation.hpp"

namespace dejamip::lookalike {

struct Order {
  std::filesystem::path folder;
  int count = 1;
  unsigned seed = 0;
  std::function<Result(const Model&)> solve;  ///< Briefly. If it is interrupted, so is the making.
  Log log = [](std::string_view) {};
};

struct Tally {
  int written = 0, labelled = 0;
  /// Samples that were rejected: without an optimum, without a solution in time, far easier than the real
  /// instances, or equal to one of those or to an earlier sample.
  int unsolvable = 0, unsolved = 0, trivial = 0, repeated = 0;
  bool interrupted = false;

  [[nodiscard]] std::string rejections() const;
};

/// Writes like_0001.mps and so on: instances like `files`, which come oldest first. Beside each whose brief
/// solve ends in a proof goes its solution. Files that were made this way do not count as real.
/// Throws InputError if the instances cannot be mixed, if a file is in the way, or if many samples in a row
/// are rejected; what it has written by then stays.
Tally make_lookalikes(std::vector<std::filesystem::path> files, const Order& order);

}  // namespace dejamip::lookalike
