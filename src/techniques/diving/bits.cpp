#include "techniques/diving/bits.hpp"

#include <algorithm>
#include <cmath>

#include "model/check.hpp"

namespace dejamip::diving {
namespace {

constexpr double effective_solutions = 5;
/// A solution this much worse than the best, relatively, has at most 1/e of its weight.
constexpr double hottest = 0.005;

int bits_of(const Range& range) {
  return static_cast<int>(std::ceil(std::log2(range.upper - range.lower + 1)));
}

}  // namespace

std::optional<Range> open_range(const Model& model, int column) {
  if (model.type[column] != ColumnType::integer) return std::nullopt;
  const auto [lower, upper] = usable_bounds(model, column);
  return lower < upper && upper - lower < 1e15 ? std::optional(Range{column, lower, upper}) : std::nullopt;
}

double middle(const Range& range) { return std::floor((range.lower + range.upper) / 2); }

Range half(const Range& range, bool upper) {
  return upper ? Range{range.column, middle(range) + 1, range.upper}
               : Range{range.column, range.lower, middle(range)};
}

int bits_needed(const Model& model) {
  int bits = 1;
  for (int j = 0; j < model.column_count(); ++j)
    if (const std::optional<Range> range = open_range(model, j)) bits = std::max(bits, bits_of(*range));
  return std::min(bits, most_bits);
}

std::vector<double> energy_weights(std::span<const Pooled> pool) {
  const double best = pool.front().objective;
  std::vector<double> weights(pool.size());
  double temperature = hottest * std::abs(best) + 1e-9;
  for (int halvings = 0; halvings < 30; ++halvings, temperature /= 2) {
    double sum = 0, squares = 0;
    for (std::size_t s = 0; s < pool.size(); ++s)
      sum += weights[s] = std::exp((best - pool[s].objective) / temperature);
    for (double& weight : weights) {
      weight /= sum;
      squares += weight * weight;
    }
    if (1 / squares <= effective_solutions) break;
  }
  return weights;
}

Targets targets_of(const Model& model, std::span<const Pooled> pool, int bits) {
  Targets targets{{model.column_count(), bits}, {model.column_count(), bits}};
  const std::vector<double> weights = energy_weights(pool);
  for (int j = 0, integer = -1; j < model.column_count(); ++j) {
    integer += model.is_integer(j);
    std::optional<Range> range = open_range(model, j);
    const int count = range ? std::min(bits, bits_of(*range)) : 0;
    for (int bit = 0; bit < count && range->lower < range->upper; ++bit) {
      double inside = 0, upper = 0;
      for (std::size_t s = 0; s < pool.size(); ++s) {
        const double value = pool[s].integers[integer];
        if (value < range->lower || value > range->upper) continue;
        inside += weights[s];
        upper += value > middle(*range) ? weights[s] : 0;
      }
      if (inside <= 0) break;
      targets.values(j, bit) = static_cast<float>(upper / inside);
      targets.weights(j, bit) = static_cast<float>(inside / count);
      range = half(*range, 2 * upper > inside);
    }
  }
  return targets;
}

}  // namespace dejamip::diving
