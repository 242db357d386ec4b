#pragma once
#include "nn/lesson.hpp"

namespace dejamip::nn {

/// Features and values lie in [-1, 1]. Rows have up to `degree` edges and may be empty; with `hub`, the last
/// row has every column.
[[nodiscard]] Graph random_graph(const Shape& shape, int columns, int rows, int degree, unsigned seed,
                                 bool hub = false);

/// A network in which no bias or prenorm has its neutral value.
[[nodiscard]] Network scrambled_network(const Shape& shape, unsigned seed);

/// 300 columns, 3 to a row. A column's label says whether the first features of its row and of the
/// row's columns have a positive sum. A third have a second feature of 1, and a label that is a coin's toss.
[[nodiscard]] Example neighbour_example(unsigned seed);
/// Has coverages of 0.5 and 0.9.
[[nodiscard]] Lesson neighbour_lesson(int examples, int steps);

/// The share of the columns with a proper label for which the first logit has the right sign.
[[nodiscard]] double accuracy(const Network& network, const Example& example);

}  // namespace dejamip::nn
