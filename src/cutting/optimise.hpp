#pragma once
#include "cutting/rounds.hpp"

namespace dejamip::cuts {

struct Optimisation {
  int cuts = 32;  ///< In each layer.
  int layers = 1;
  bool random_start = false;  ///< Else it starts from classical Gomory rounds.
  double exchanging = 0.6;  ///< The share of the budget for swapping those for others, before the first step.
  /// Starts from cuts of at most this many entries, and keeps each to the rows that it starts with.
  double longest = infinity;
  Deadline deadline;
  std::int64_t steps = std::numeric_limits<std::int64_t>::max();
  double operations = infinity;  ///< Counted, at about a nanosecond each, so that a run repeats.
  unsigned seed = 0;
};

struct Optimised {
  Layers layers;              ///< The best that were seen.
  std::vector<double> trace;  ///< The mean LP bound after each pass over the models.
};

/// The two-step algorithm of Chételat and Lodi (2023). It solves the LP with the present cuts, moves all
/// their multipliers so as to cut its optimum off further, and repeats. With several models, which are plain
/// minimisations with the same rows and columns, each step takes the next. One of the three limits must be
/// finite.
[[nodiscard]] Optimised optimise(std::span<const Model> models, const Optimisation& options);

}  // namespace dejamip::cuts
