#pragma once
#include <array>
#include <cmath>
#include <functional>
#include <memory>
#include <numeric>

#include "hooks/meter.hpp"

namespace dejamip {

/// Sums over a violated cut's entries, from which its traits follow.
struct CutSums {
  double entries = 0, integers = 0, squares = 0, least = infinity, largest = 0;
  double movable_squares = 0;  ///< Of the columns that do not rest on the bound that favours the cut.
  double fractional = 0;       ///< Entries whose columns are strictly between their bounds.
  double along_cost = 0;

  /// The cut is an upper limit. `can_fall` and `can_rise` say how the column can move from its value in the
  /// LP.
  void add(double value, double cost, bool integer, bool can_fall, bool can_rise) {
    ++entries;
    integers += integer;
    fractional += can_fall && can_rise;
    squares += value * value;
    movable_squares += (value > 0 ? can_fall : can_rise) ? value * value : 0;
    least = std::min(least, std::abs(value));
    largest = std::max(largest, std::abs(value));
    along_cost += value * cost;
  }
};

/// Stored weights rely on each trait's place and meaning.
using CutTraits = std::array<double, 8>;

[[nodiscard]] inline CutTraits traits_of(const CutSums& sums, double violation, double cost_norm) {
  return {std::log(violation / std::sqrt(sums.squares)),
          std::log(violation / std::sqrt(sums.movable_squares + 1e-6 * sums.squares)),
          std::log(sums.entries),
          std::log1p(sums.fractional),
          sums.integers / sums.entries,
          std::abs(sums.along_cost) / (1e-12 + cost_norm * std::sqrt(sums.squares)),
          std::log(sums.largest / sums.least),
          1};
}

/// Which of its own cuts an engine keeps at the root, and how many. Leaving a cut out cannot change the
/// answer.
struct CutSelection {
  CutTraits weights{};  ///< All zero leaves the order to the engine.
  int per_round = 200;
  double longest = infinity;     ///< The most entries.
  double greatest_cosine = 0.8;  ///< Between two cuts of a round.
  std::shared_ptr<Meter> meter;  ///< Counts the rounds. May be null.
  /// Told at the end of the root whether each cut that was added still binds. May be empty.
  std::function<void(const CutTraits&, bool binds)> on_fate;

  [[nodiscard]] bool has_order() const { return weights != CutTraits{}; }
  /// The log-odds that the cut will still bind, less those of the weakest that is worth keeping.
  [[nodiscard]] double score(const CutTraits& traits) const {
    return std::inner_product(weights.begin(), weights.end(), traits.begin(), 0.0);
  }
};

}  // namespace dejamip
