#include "nn_support/samples.hpp"

#include <algorithm>
#include <random>

namespace dejamip::nn {
namespace {

float signed_unit(std::mt19937& random) { return std::uniform_real_distribution<float>(-1, 1)(random); }

constexpr Shape neighbour_shape{3, 2, 3, 16};

}  // namespace

Graph random_graph(const Shape& shape, int columns, int rows, int degree, unsigned seed, bool hub) {
  std::mt19937 random(seed);
  Graph graph{Matrix(columns, shape.column_features), Matrix(rows, shape.row_features)};
  Edges& edges = graph.by_row;
  for (int row = 0; row < rows; ++row) {
    const bool full = hub && row == rows - 1;
    for (int left = full ? columns : random() % (degree + 1); left > 0; --left)
      edges.target.push_back(full ? left - 1 : random() % columns);
    edges.start.push_back(static_cast<int>(edges.target.size()));
  }
  edges.value.resize(edges.target.size());
  for (auto* values : {&graph.columns.values, &graph.rows.values, &edges.value})
    std::ranges::generate(*values, [&] { return signed_unit(random); });
  graph.by_column = edges.transposed(columns);
  return graph;
}

Network scrambled_network(const Shape& shape, unsigned seed) {
  std::mt19937 random(seed);
  Network network = random_network(shape, seed);
  for (auto& [name, matrix] : network.weights)
    if (name.starts_with("prenorm.") || name.ends_with(".bias"))
      for (float& weight : matrix.values) weight += 0.3F * signed_unit(random);
  if (shape.has_graph())
    network.weights.at("prenorm.columns")(1, 0) = 10;  // So that some features are cut off.
  return network;
}

Example neighbour_example(unsigned seed) {
  constexpr int rows = 100, degree = 3, columns = rows * degree;
  std::mt19937 random(seed);
  Graph graph = random_graph(neighbour_shape, columns, rows, 0, ~seed);
  graph.by_row = {};
  Matrix targets(columns, 1), weights(columns, 1);
  for (int row = 0; row < rows; ++row) {
    float sum = graph.rows(row, 0);
    for (int column = row; column < columns; column += rows) sum += graph.columns(column, 0);
    for (int column = row; column < columns; column += rows) {
      const bool tossed = random() % 3 == 0;
      graph.columns(column, 1) = tossed;
      graph.columns(column, 2) = 1000;
      targets(column, 0) = tossed ? random() % 2 : sum > 0;
      weights(column, 0) = 1;
      graph.by_row.target.push_back(column);
    }
    graph.rows(row, 0) = 500 + 100 * graph.rows(row, 0);  // Which the prenorm must undo.
    graph.by_row.start.push_back((row + 1) * degree);
  }
  graph.by_row.value.assign(columns, 1);
  graph.by_column = graph.by_row.transposed(columns);
  return {std::make_shared<Graph>(std::move(graph)), targets, weights};
}

Lesson neighbour_lesson(int examples, int steps) {
  Lesson lesson{.shape = neighbour_shape, .coverages = {0.5, 0.9}, .steps = steps};
  for (int seed = 0; seed < examples; ++seed) lesson.examples.push_back(neighbour_example(seed));
  return lesson;
}

double accuracy(const Network& network, const Example& example) {
  const Matrix logits = predict(network, *example.graph);
  double right = 0, proper = 0;
  for (int column = 0; column < logits.rows; ++column) {
    if (example.graph->columns(column, 1) == 1) continue;
    ++proper;
    right += (logits(column, 0) > 0) == (example.targets(column, 0) == 1);
  }
  return right / proper;
}

}  // namespace dejamip::nn
