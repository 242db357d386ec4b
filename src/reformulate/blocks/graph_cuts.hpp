#pragma once
#include <vector>

#include "dejamip/model.hpp"
#include "model/decomposition.hpp"

namespace dejamip::blocks {

/// Finds blocks in the graph that joins each row to its columns. Vertices are visited in an order that comes
/// from the data, so a shuffled model is cut in the same places, up to ties between vertices that look alike.
class GraphCuts {
 public:
  static constexpr int most_parts = 16;

  /// The `master` rows are left out of the graph, and stay in the master.
  GraphCuts(const Model& model, std::vector<bool> master);

  /// Runs of breadth-first levels from one end of the graph, cut where few columns link them.
  [[nodiscard]] Decomposition staircase(int parts);
  /// From METIS's recursive bisection; `parts` is a power of two. The rows that it cuts join the master, or
  /// else the columns that it cuts link the blocks.
  [[nodiscard]] Decomposition partition(int parts, bool cut_rows);

 private:
  /// Gives each row that `start` reaches a level from `first` on. Returns the last of them in the order.
  int spread(int start, int first, std::vector<int>& level) const;
  void find_levels();
  void bisect();
  /// Columns in the rows of several parts link them. Each part falls into its connected pieces.
  [[nodiscard]] Decomposition with_linking_columns(const std::vector<int>& part_of_row, int parts) const;

  const Model& model_;
  std::vector<bool> master_;
  /// Rows come first. Each list is in order.
  std::vector<int> start_, neighbours_;
  std::vector<int> row_at_, vertex_of_column_;
  std::vector<int> level_, part_;  ///< By vertex; each is found when first needed.
};

}  // namespace dejamip::blocks
