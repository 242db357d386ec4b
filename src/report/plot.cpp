#include "report/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace dejamip {
namespace {

constexpr int width = 600, height = 320, left = 90, right = 110, top = 24, bottom = 44;

}  // namespace

std::string plot_bounds(std::span<const double> steps, double lp, double gomory, bool maximize) {
  std::vector<double> best;
  for (const double bound : steps) {
    const double earlier = best.empty() ? lp : best.back();
    best.push_back(!std::isfinite(bound) ? earlier
                   : maximize            ? std::min(earlier, bound)
                                         : std::max(earlier, bound));
  }
  const double last = best.empty() ? gomory : best.back();
  const auto [low, high] = std::minmax({lp, gomory, last});
  const auto y = [&](double bound) {
    return top + height * std::clamp((high - bound) / std::max(high - low, 1e-12), 0.0, 1.0);
  };
  const auto curve = [&](std::span<const double> values, std::string_view colour, double thickness) {
    std::string points;
    for (std::size_t k = 0; k < values.size(); k += 1 + values.size() / (2 * width))
      if (std::isfinite(values[k]))
        points += fmt::format("{:.1f},{:.1f} ", left + 1.0 * width * k / values.size(), y(values[k]));
    return fmt::format(R"(<polyline fill="none" stroke="{}" stroke-width="{}" points="{}"/>)", colour,
                       thickness, points);
  };
  const auto level = [&](double bound, std::string_view name) {
    return fmt::format(
        R"(<path stroke="#999" stroke-dasharray="4" d="M{0} {1:.1f}h{2}"/><text x="{3}" y="{4:.1f}" text-anchor="end">{5:.6g}</text>)"
        R"(<text x="{6}" y="{4:.1f}">{7}</text>)",
        left, y(bound), width, left - 8, y(bound) + 4, bound, left + width + 8, name);
  };
  const auto apart = [&](double first, double second) { return std::abs(y(first) - y(second)) > 12; };
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" font-family="sans-serif" font-size="13">)"
      R"(<rect width="{0}" height="{1}" fill="white"/>{2}{3}{4}{5}{6}<text x="{7}" y="{8}" text-anchor="middle">)"
      "The bound in each of {9} steps, and the best so far</text></svg>\n",
      left + width + right, top + height + bottom, level(lp, "LP"),
      apart(gomory, lp) ? level(gomory, "Gomory") : "",
      apart(last, gomory) && apart(last, lp) ? level(last, "Optimised") : "", curve(steps, "#9cc3e6", 1),
      curve(best, "#16324f", 2), left + width / 2, top + height + 30, steps.size());
}

}  // namespace dejamip
