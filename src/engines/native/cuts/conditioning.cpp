#include "engines/native/cuts/conditioning.hpp"

namespace dejamip::native::cuts {
namespace {

constexpr double largest_ratio = 1e6;
constexpr double largest_integer_coefficient = 500;

double largest_coefficient(const Cut& cut) {
  double largest = 0;
  for (const Entry& entry : cut.entries) largest = std::max(largest, std::abs(entry.value));
  return largest;
}

/// Changes a coefficient, and raises the right side by the most that this can add to the left.
void relax(Cut& cut, Entry& entry, double value, const Variable& column) {
  const double change = value - entry.value;
  if (change != 0) cut.upper += change * (change > 0 ? column.upper : column.lower);
  entry.value = value;
}

/// A small coefficient goes to zero or, where the bound for that is too far away, out to the threshold.
void remove_small_coefficients(Cut& cut, const Point& point) {
  const double threshold = largest_coefficient(cut) / largest_ratio;
  for (Entry& entry : cut.entries) {
    if (entry.value == 0 || std::abs(entry.value) >= threshold) continue;
    const Variable& column = point[entry.index];
    const double distance = entry.value > 0 ? column.value - column.lower : column.upper - column.value;
    const bool cheap = std::abs(entry.value) * distance < 100 * threshold;
    relax(cut, entry, cheap ? 0 : std::copysign(threshold, entry.value), column);
  }
  std::erase_if(cut.entries, [](const Entry& entry) { return entry.value == 0; });
}

/// If one step of an integer column makes the cut redundant, a smaller coefficient does as well.
void tighten_coefficients(Cut& cut, const Point& point) {
  double excess = -cut.upper, magnitude = 0;
  for (const auto& [j, value] : cut.entries) {
    const double most = value * (value > 0 ? point[j].upper : point[j].lower);
    excess += most;
    magnitude = std::max({magnitude, std::abs(most), std::abs(value)});
  }
  if (excess <= 10 * tolerance * magnitude) return;  // It might be rounding error.
  for (auto& [j, value] : cut.entries) {
    if (!point[j].integer || std::abs(value) <= excess * (1 + tolerance)) continue;
    const double tightened = std::copysign(excess, value);
    cut.upper -= (value - tightened) * (value > 0 ? point[j].upper : point[j].lower);
    value = tightened;
  }
}

/// Scales a cut on integer columns to small integers if it can, and then rounds its right side down.
bool make_integral(Cut& cut, const Point& point) {
  double smallest = infinity;
  for (const auto& [j, value] : cut.entries) {
    if (!point[j].integer) return false;
    smallest = std::min(smallest, std::abs(value));
  }
  const double largest = largest_coefficient(cut);
  for (int multiple = 1; multiple <= 12; ++multiple) {
    const double scale = multiple / smallest;
    if (scale * largest > largest_integer_coefficient) break;
    const bool fits = std::ranges::all_of(cut.entries, [&](const Entry& entry) {
      const double error = std::abs(scale * entry.value - std::rint(scale * entry.value));
      const Variable& column = point[entry.index];
      return error == 0 || error * std::max(std::abs(column.lower), std::abs(column.upper)) < 1e-8;
    });
    if (!fits) continue;
    cut.upper *= scale;
    for (Entry& entry : cut.entries) {
      entry.value *= scale;
      relax(cut, entry, std::rint(entry.value), point[entry.index]);
    }
    cut.upper = std::floor(cut.upper + 1e-4 + 1e-9 * std::abs(cut.upper));
    return true;
  }
  return false;
}

}  // namespace

bool condition(Cut& cut, const Point& point) {
  if (cut.entries.size() > 1) {  // A lone column states a bound, perhaps the very one that fixes it.
    for (Entry& entry : cut.entries)
      if (point[entry.index].lower == point[entry.index].upper) relax(cut, entry, 0, point[entry.index]);
    tighten_coefficients(cut, point);
  }
  remove_small_coefficients(cut, point);
  if (cut.entries.empty() || !std::isfinite(cut.upper)) return false;
  if (!make_integral(cut, point)) {
    const double scale = std::ldexp(1.0, -std::ilogb(largest_coefficient(cut)));
    for (Entry& entry : cut.entries) entry.value *= scale;
    cut.upper *= scale;
    cut.upper += 1e-10 * (1 + std::abs(cut.upper));
  }
  return std::abs(cut.upper) < 1e9;
}

}  // namespace dejamip::native::cuts
