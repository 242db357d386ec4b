// Mixed-integer rounding, with the search of Marchand and Wolsey (2001).
#include <array>

#include "engines/native/cuts/knapsack.hpp"

namespace dejamip::native::cuts {
namespace {

constexpr int most_divisors = 8;
constexpr int most_complements = 12;

/// The superadditive function that rounds an inequality divided by `divisor`.
struct Rounding {
  Rounding(double capacity, double divisor)
      : scale(1 / divisor),
        upper(std::floor(capacity * scale)),
        fraction(capacity * scale - upper),
        slope(1 / (1 - fraction)) {}

  /// Otherwise the cut would magnify the rounding errors of its data.
  [[nodiscard]] bool safe() const { return fraction > 1e-3 && fraction < 0.995 && std::abs(upper) < 1e6; }
  [[nodiscard]] double integer(double coefficient) const {
    const double scaled = coefficient * scale, whole = std::floor(scaled);
    return whole + std::max(0.0, scaled - whole - fraction) * slope;
  }
  [[nodiscard]] double continuous(double coefficient) const { return coefficient * scale * slope; }

  double scale, upper, fraction, slope;
};

/// Measures the cuts of one knapsack. It moves the integers that are off their bounds to the front, since
/// those alone decide whether a cut is violated.
class Depth {
 public:
  explicit Depth(Knapsack& knapsack) : knapsack_(knapsack) {
    const auto rest =
        std::ranges::partition(knapsack.integers, [](const Term& term) { return term.value > 0; });
    inside = {knapsack.integers.begin(), rest.begin()};
    for (const Term& term : knapsack.continuous) {
      activity_ += term.coefficient * term.value;
      squares_ += term.coefficient * term.coefficient;
    }
  }

  /// The distance by which the cut with this divisor misses the point, or zero.
  [[nodiscard]] double operator()(double divisor) const {
    const Rounding rounding(knapsack_.capacity, divisor);
    if (!rounding.safe()) return 0;
    double violation = rounding.continuous(activity_) - rounding.upper;
    for (const Term& term : inside) violation += rounding.integer(term.coefficient) * term.value;
    if (violation < 100 * tolerance) return 0;
    double squares = rounding.continuous(rounding.continuous(squares_)) + 1e-12;
    for (const Term& term : knapsack_.integers) {
      const double coefficient = rounding.integer(term.coefficient);
      squares += coefficient * coefficient;
    }
    return violation / std::sqrt(squares);
  }

  std::span<Term> inside;

 private:
  const Knapsack& knapsack_;
  double activity_ = 0, squares_ = 0;
};

double apply(Knapsack& knapsack, double divisor) {
  const Rounding rounding(knapsack.capacity, divisor);
  for (Term& term : knapsack.integers) term.in_cut = rounding.integer(term.coefficient);
  for (Term& term : knapsack.continuous) term.in_cut = rounding.continuous(term.coefficient);
  return rounding.upper + 4e-16 * rounding.slope * knapsack.integer_magnitude;
}

}  // namespace

std::optional<double> round_undivided(Knapsack& knapsack) {
  if (Depth(knapsack)(1) == 0) return std::nullopt;
  return apply(knapsack, 1);
}

std::optional<double> round_with_best_divisor(Knapsack& knapsack) {
  const Depth depth(knapsack);
  double largest = 0;
  for (const Term& term : knapsack.integers) largest = std::max(largest, std::abs(term.coefficient));
  double best_depth = 0, best_divisor = 0;
  const auto improves = [&](double divisor) {
    const double value = divisor > 1e-6 * largest ? depth(divisor) : 0;
    if (value <= best_depth * (1 + tolerance)) return false;
    best_depth = value;
    best_divisor = divisor;
    return true;
  };

  std::ranges::sort(depth.inside, std::greater(), &Term::value);
  std::array<double, most_divisors> tried{};
  int count = 0;
  for (const Term& term : depth.inside) {
    const double divisor = std::abs(term.coefficient);
    if (std::ranges::any_of(tried, [&](double old) { return std::abs(old - divisor) < 1e-9 * divisor; }))
      continue;
    improves(divisor);
    tried[count++] = divisor;
    if (count == most_divisors) break;
  }
  improves(1);
  improves(largest + 1);
  if (best_depth == 0) return std::nullopt;

  const double divisor = best_divisor;
  for (const double factor : {0.5, 0.25, 0.125}) improves(divisor * factor);
  for (Term& term : depth.inside.first(std::min<std::size_t>(depth.inside.size(), most_complements))) {
    if (term.range > 1e4) continue;
    const double capacity = knapsack.capacity;
    knapsack.complement(term);
    if (improves(best_divisor)) continue;
    knapsack.complement(term);
    knapsack.capacity = capacity;
  }
  return apply(knapsack, best_divisor);
}

}  // namespace dejamip::native::cuts
