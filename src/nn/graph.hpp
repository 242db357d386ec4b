#pragma once
#include <cstddef>
#include <span>
#include <vector>

namespace dejamip::nn {

/// Row-major.
struct Matrix {
  int rows = 0, columns = 0;
  std::vector<float> values;

  Matrix() = default;
  /// Zeroed.
  Matrix(int height, int width)
      : rows(height), columns(width), values(static_cast<std::size_t>(height) * width) {}

  float& operator()(int r, int c) { return values[offset(r) + c]; }
  float operator()(int r, int c) const { return values[offset(r) + c]; }
  std::span<float> row(int r) { return std::span(values).subspan(offset(r), columns); }
  [[nodiscard]] std::span<const float> row(int r) const {
    return std::span(values).subspan(offset(r), columns);
  }
  [[nodiscard]] bool has_size(int height, int width) const {
    return rows == height && columns == width && values.size() == offset(rows);
  }
  bool operator==(const Matrix&) const = default;

 private:
  [[nodiscard]] std::size_t offset(int r) const { return static_cast<std::size_t>(r) * columns; }
};

/// The edges of node i are those from start[i] up to start[i + 1].
struct Edges {
  std::vector<int> start{0}, target;
  std::vector<float> value;

  /// The same edges, listed by the `targets` nodes at their other end.
  [[nodiscard]] Edges transposed(int targets) const;
};

/// A model as a bipartite graph, with one row of finite features for each node.
struct Graph {
  Matrix columns, rows;
  Edges by_row;
  Edges by_column;  ///< by_row.transposed(columns.rows)
};

/// About how many numbers it holds.
[[nodiscard]] inline std::size_t bulk_of(const Graph& graph) {
  return graph.columns.values.size() + graph.rows.values.size() + 4 * graph.by_row.target.size();
}

}  // namespace dejamip::nn
