#include "report/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "train/measures.hpp"

namespace dejamip {
namespace {

constexpr int left = 190, width = 640, right = 30, top = 10, bottom = 30, line_height = 26, gap_height = 240;
constexpr std::size_t longest_label = 26;

/// Seconds, by their logarithm, over whole decades.
class TimeAxis {
 public:
  explicit TimeAxis(const Benchmark& benchmark) {
    double least = infinity, most = 0;
    for (const Solver& solver : benchmark.solvers)
      for (const Run& run : solver.runs) {
        least = std::min({least, run.seconds, run.trace.empty() ? infinity : run.trace.front().first});
        most = std::max(most, run.seconds);
      }
    first_ = static_cast<int>(std::floor(std::log10(std::clamp(least, 1e-3, 1e6))));
    last_ = std::max(first_ + 1, static_cast<int>(std::ceil(std::log10(std::clamp(most, 1e-3, 1e6)))));
  }

  [[nodiscard]] double x(double seconds) const {
    return left + width * std::clamp((std::log10(seconds) - first_) / (last_ - first_), 0.0, 1.0);
  }
  [[nodiscard]] double seconds(double share) const { return std::pow(10, first_ + share * (last_ - first_)); }

  [[nodiscard]] std::string around(std::string_view marks, int height) const {
    std::string grid;
    for (int power = first_; power <= last_; ++power)
      grid += fmt::format(
          R"(<path class="grid" d="M{0:.1f} {1}v{2}"/><text x="{0:.1f}" y="{3}" text-anchor="middle">{4:g} s</text>)",
          x(std::pow(10, power)), top, height, top + height + 20, std::pow(10, power));
    return fmt::format(R"(<svg viewBox="0 0 {} {}" role="img">{}{}</svg>)", left + width + right,
                       top + height + bottom, grid, marks);
  }

 private:
  int first_, last_;
};

std::string level(double y, std::string_view label) {
  return fmt::format(
      R"(<path class="grid" d="M{0} {1:.1f}h{2}"/><text x="{3}" y="{4:.1f}" text-anchor="end">{5}</text>)",
      left, y, width, left - 12, y + 4, as_html(label));
}

/// Its end, which tells a family's files apart, and from the start of a UTF-8 character.
std::string shortened(const std::string& name) {
  if (name.size() <= longest_label) return name;
  std::size_t from = name.size() - longest_label;
  while (from < name.size() && (name[from] & 0xC0) == 0x80) ++from;
  return "…" + name.substr(from);
}

}  // namespace

std::string as_html(std::string_view text) {
  std::string html;
  for (const char c : text)
    html += std::string_view("&<>\"'").find(c) == text.npos ? std::string(1, c) : fmt::format("&#{:d};", c);
  return html;
}

std::string chart_of_times(const Benchmark& benchmark) {
  const TimeAxis axis(benchmark);
  std::string marks;
  for (std::size_t i = 0; i < benchmark.instances.size(); ++i) {
    const double y = top + line_height * (i + 0.5);
    marks += level(y, shortened(benchmark.instances[i]));
    for (std::size_t k = benchmark.solvers.size(); k-- > 0;) {
      const Run& run = benchmark.solvers[k].runs[i];
      marks += fmt::format(
          R"(<circle class="s{} {}" cx="{:.1f}" cy="{:.1f}" r="5"><title>{}: {}, {:.3f} s</title></circle>)",
          k, benchmark.solved(run) ? "full" : "line", axis.x(run.seconds),
          y + 3 * (k - (benchmark.solvers.size() - 1) / 2.0), as_html(benchmark.solvers[k].name),
          run.outcome(), run.seconds);
    }
  }
  return axis.around(marks, line_height * benchmark.instances.size());
}

std::string chart_of_gaps(const Benchmark& benchmark) {
  constexpr int decades = 4;
  const TimeAxis axis(benchmark);
  const auto y = [](double gap) {
    return top + gap_height * std::clamp(-std::log10(gap) / decades, 0.0, 1.0);
  };
  std::string marks;
  for (int power = 0; power <= decades; ++power)
    marks += level(y(std::pow(10, -power)),
                   fmt::format("{:g}%{}", std::pow(10, 2 - power), power == decades ? " or less" : ""));
  for (std::size_t k = benchmark.solvers.size(); k-- > 0;) {
    std::string points;
    for (int step = 0; step <= width; step += 2) {
      const double seconds = axis.seconds(1.0 * step / width);
      if (seconds > benchmark.time_limit) break;
      double total = 0;
      for (int i = 0; i < benchmark.instances.size(); ++i) {
        double objective = infinity;
        for (const auto& [time, value] : benchmark.solvers[k].runs[i].trace)
          if (time <= seconds) objective = value;
        total += primal_gap(objective, benchmark.best_objective(i));
      }
      points += fmt::format("{},{:.1f} ", left + step, y(total / benchmark.instances.size()));
    }
    marks += fmt::format(R"(<polyline class="s{} line" points="{}"/>)", k, points);
  }
  return axis.around(marks, gap_height);
}

}  // namespace dejamip
