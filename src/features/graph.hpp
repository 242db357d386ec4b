#pragma once
#include <cmath>

#include "dejamip/model.hpp"
#include "model/relaxation.hpp"
#include "nn/graph.hpp"

namespace dejamip {

/// How many features `graph_of` gives each column and row by itself. A part that stores a network changes its
/// version when they change.
inline constexpr int own_column_features = 17, own_row_features = 11;

/// About the geometric mean of the costs that are not zero, and positive.
[[nodiscard]] double typical_cost(const Model& model);

/// sign(x) log(1 + |x|), which keeps the sign and tames the size. Zero for what is not finite.
[[nodiscard]] float tamed(double x);

/// The probability that a logit stands for.
[[nodiscard]] inline double chance(double logit) { return 1 / (1 + std::exp(-logit)); }

/// Where `value` lies in its column's range, from 0 to 1, or tamed if the range is wide.
[[nodiscard]] float level(const Model& model, int column, double value);

/// The bipartite graph of a model, in its minimisation, with each row scaled to length 1 and turned to have
/// an upper side. The features of the relaxation are zero if it is unknown. Each node has room after its own
/// features for the given number of others, which are zero. In a very dense model each row keeps only its
/// largest entries as edges.
[[nodiscard]] nn::Graph graph_of(const Model& model, const Relaxation& relaxation, int more_for_columns,
                                 int more_for_rows);

}  // namespace dejamip
