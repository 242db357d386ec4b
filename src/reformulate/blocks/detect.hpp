#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "model/deadline.hpp"
#include "model/decomposition.hpp"

namespace dejamip::blocks {

enum class Detector { components, row_classes, dense_rows, staircase, partition };

struct Candidate {
  Detector detector;
  std::string rule;  ///< How it was found, in words that find its like in another instance of the family.
  Decomposition decomposition;
  double score;  ///< As in Outline, but a little lower for a cut in the graph.
};

struct Detection {
  /// Quick detection leaves out the graph methods, and masters of more than two classes.
  bool quick = false;
  int most_master_rows = std::numeric_limits<int>::max();
  std::string_view rule;  ///< If there is one, nothing else is tried.
  Deadline deadline;
};

/// The best few different decompositions into two blocks or more, best first. The time is about linear in the
/// nonzeros. Rules that do not use names give the same blocks however rows and columns are ordered.
[[nodiscard]] std::vector<Candidate> detect(const Model& model, const Detection& detection = {});

}  // namespace dejamip::blocks
