#include "solve/monitor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace dejamip {

std::optional<double> relative_gap(double objective, double bound) {
  const double distance = std::abs(objective - bound);
  const double gap = distance <= Gap{}.absolute ? 0 : distance / std::abs(objective);
  return std::isfinite(gap) ? std::optional(gap) : std::nullopt;
}

void Monitor::on_incumbent(double objective) {
  const std::scoped_lock lock(mutex_);
  objective_ = objective;
  improved_ = true;
  trace_.push_back({options_.deadline.elapsed(), to_user_(objective), user_bound()});
  write_line_if_due();
}

void Monitor::on_progress(const Progress& progress) {
  const std::scoped_lock lock(mutex_);
  progress_ = {std::max(progress_.bound, progress.bound), std::max(progress_.nodes, progress.nodes)};
  write_line_if_due();
}

std::vector<TracePoint> Monitor::finish(const Progress& last) {
  const std::scoped_lock lock(mutex_);
  progress_ = last;
  if (options_.log) write_line();
  return std::move(trace_);
}

std::optional<double> Monitor::user_bound() const {
  const double bound = std::min(progress_.bound, objective_);
  return std::isfinite(bound) ? std::optional(to_user_(bound)) : std::nullopt;
}

void Monitor::write_line_if_due() {
  if (!options_.log) return;
  const double now = options_.deadline.elapsed();
  const double pause = std::clamp(now / 10, 1.0, 30.0) / (improved_ ? 10 : 1);
  if (now - last_line_.value_or(improved_ ? -infinity : 0) >= pause) write_line();
}

void Monitor::write_line() {
  constexpr std::string_view layout = "{:1}{:>8} {:>11} {:>17} {:>17} {:>9}";
  if (!last_line_) options_.log(fmt::format(layout, "", "time", "nodes", "incumbent", "bound", "gap"));
  last_line_ = options_.deadline.elapsed();
  const double objective = to_user_(objective_);
  const std::optional<double> bound = user_bound(),
                              gap = bound ? relative_gap(objective, *bound) : std::nullopt;
  options_.log(fmt::format(layout, improved_ ? "*" : "", fmt::format("{:.2f}s", *last_line_), progress_.nodes,
                           std::isfinite(objective) ? fmt::format("{:.10g}", objective) : "-",
                           bound ? fmt::format("{:.10g}", *bound) : "-",
                           gap ? fmt::format("{:.3g}%", 100 * *gap) : "-"));
  improved_ = false;
}

}  // namespace dejamip
