#include "lookalike/sampler.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace dejamip::lookalike {
namespace {

constexpr int most_decimals = 6;
/// With fewer instances, two distinct values are as likely to be chance.
constexpr std::size_t fewest_to_show_two_values = 5;

/// Values of one kind can be mixed. Zero and each infinity are kinds of their own.
double kind_of(double value) { return value == 0 || std::isinf(value) ? value : std::copysign(1.0, value); }

/// For each instance, the first instance in which the quantity is of the same kind.
std::vector<int> pattern_of(std::vector<double> values, bool two_valued) {
  if (!two_valued) std::ranges::transform(values, values.begin(), kind_of);
  std::vector<int> pattern(values.size());
  for (std::size_t k = 0; k < values.size(); ++k)
    pattern[k] = std::ranges::find(values, values[k]) - values.begin();
  return pattern;
}

/// The least power of ten that makes every finite value whole, and their greatest common divisor then.
std::pair<double, double> precision_of(std::span<const double> values) {
  double scale = 1;
  for (int decimals = 0; decimals <= most_decimals; ++decimals, scale *= 10) {
    std::int64_t divisor = 0;
    const bool whole = std::ranges::all_of(values, [&](double value) {
      if (std::isinf(value)) return true;
      if (std::abs(value * scale) > 1e15 || std::round(value * scale) / scale != value) return false;
      divisor = std::gcd(divisor, std::llround(value * scale));
      return true;
    });
    if (whole) return {scale, divisor};
  }
  return {0, 0};
}

/// The weight of each instance. They add up to one.
std::vector<double> draw_weights(int count, int a, int b, double share, double noise,
                                 generators::Random& random) {
  // Mixing keeps two thirds of the variance, and noise of this size gives back the rest.
  std::vector<double> weights(count);
  for (double& weight : weights) weight = noise * random.real(-1, 1) / std::sqrt(count - 1.0);
  const double mean = std::accumulate(weights.begin(), weights.end(), 0.0) / count;
  for (double& weight : weights) weight -= mean;
  weights[a] += 1 - share;
  weights[b] += share;
  return weights;
}

/// The weighted sum, within the range of the values of the kind of `own`, which stands in for the others.
double mix(std::span<const double> values, std::span<const double> weights, double own) {
  double change = 0, least = own, most = own;
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (kind_of(values[k]) != kind_of(own)) continue;
    change += weights[k] * (values[k] - own);
    least = std::min(least, values[k]);
    most = std::max(most, values[k]);
  }
  return std::clamp(own + change, least, most);
}

/// Where a lower limit has come to lie above its upper one, both return to those of the first parent.
void uncross(std::span<double> numbers, std::span<const double> parent, std::size_t first,
             std::size_t count) {
  for (std::size_t lower = first; lower < first + count; ++lower)
    if (const std::size_t upper = lower + count; numbers[lower] > numbers[upper]) {
      numbers[lower] = parent[lower];
      numbers[upper] = parent[upper];
    }
}

}  // namespace

Sampler::Sampler(const Variation& variation) : variation_(variation), newest_(numbers_of(variation.newest)) {
  std::map<std::vector<int>, int> switches;
  for (const auto& [values, places] : variation.quantities) {
    const bool two_valued =
        values.size() >= fewest_to_show_two_values && std::set(values.begin(), values.end()).size() == 2;
    const auto [scale, step] = precision_of(values);
    const int index = switches.try_emplace(pattern_of(values, two_valued), switches.size()).first->second;
    habits_.push_back({index, two_valued, scale, step});
  }
  switches_ = switches.size();
}

Model Sampler::draw(generators::Random& random, double boldness) const {
  const int count = variation_.files.size(), a = random.index(count),
            b = (a + 1 + random.index(count - 1)) % count;
  const double share = boldness * random.real(0.05, 0.5);
  const std::vector<double> weights =
      draw_weights(count, a, b, share, std::max(0.0, 2 * boldness - 1), random);
  std::vector<int> source(switches_);
  for (int& instance : source) instance = random.real() < share ? b : a;

  std::vector<double> numbers = newest_, parent = newest_;
  for (std::size_t q = 0; q < habits_.size(); ++q) {
    const auto& [values, places] = variation_.quantities[q];
    const auto [switch_index, two_valued, scale, step] = habits_[q];
    double value = values[source[switch_index]];
    if (!two_valued && value != 0 && std::isfinite(value)) {
      value = mix(values, weights, value);
      // Rounding at random keeps the mean, which matters for small whole numbers.
      if (scale > 0) value = std::floor(value * scale / step + random.real(0.001, 0.999)) * step / scale;
    }
    for (const auto& [place, sign] : places) {
      numbers[place] = sign * value + 0.0;
      parent[place] = sign * values[a] + 0.0;
    }
  }
  const Model& newest = variation_.newest;
  uncross(numbers, parent, newest.column_count(), newest.column_count());
  uncross(numbers, parent, 3 * newest.column_count(), newest.row_count());
  return with_numbers(newest, numbers);
}

}  // namespace dejamip::lookalike
