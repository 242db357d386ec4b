#include "techniques/memory/memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "techniques/memory/archive.hpp"

namespace dejamip {
namespace {

using memory::Archive;
using Point = std::vector<double>;

/// A column is fixed if at least `share` of the `nearest` solutions give it one value.
struct Agreement {
  std::size_t nearest;
  double share;
};
/// From the smallest search to the largest, so that each has the best of the last as its cutoff.
constexpr std::array<Agreement, 4> agreements{{{3, 1}, {10, 0.8}, {10, 1}, {30, 1}}};
constexpr std::size_t start_candidates = 10;
/// With fewer of the integers fixed, a neighbourhood is no easier than the model.
constexpr double least_fixed_share = 0.3;
/// Names have drifted once the share that match falls to this part of the lowest in training.
constexpr double drifted_share = 0.75;

/// A past solution in today's columns and within today's bounds. A new column is as near zero as it can be.
Point carry_over(std::span<const double> past, const Match& match, const Model& model) {
  Point x(model.column_count());
  for (std::size_t k = 0; k < past.size(); ++k)
    if (match.columns[k] != Match::absent) x[match.columns[k]] = past[k];
  for (int j = 0; j < model.column_count(); ++j) {
    const bool may_be_zero =
        model.type[j] == ColumnType::semicontinuous || model.type[j] == ColumnType::semiinteger;
    if (x[j] != 0 || !may_be_zero) x[j] = std::max(model.lower[j], std::min(x[j], model.upper[j]));
  }
  return x;
}

double cost_of(const Point& x, const Model& model) { return (model.maximize ? -1 : 1) * model.objective(x); }

std::vector<Point> nearest_first(const Archive& archive, const Match& match, const Model& model) {
  const Point today = archive.features.empty() ? Point{} : archive.point(data_of(model, match));
  std::vector<std::pair<double, Point>> ranked;
  for (int k = 0; k < archive.instances; ++k) {
    Point x = carry_over(archive.solution(k), match, model);
    const double distance =
        today.empty() ? cost_of(x, model)
                      : std::inner_product(today.begin(), today.end(), &archive.points[k * today.size()], 0.0,
                                           std::plus{}, [](double a, double b) { return (a - b) * (a - b); });
    ranked.emplace_back(distance, std::move(x));
  }
  std::ranges::stable_sort(ranked, {}, &std::pair<double, Point>::first);
  std::vector<Point> solutions;
  solutions.reserve(ranked.size());
  for (auto& [distance, x] : ranked) solutions.push_back(std::move(x));
  return solutions;
}

/// The nearest solution is the likeliest to be feasible, so it is offered whatever it costs today.
std::vector<Point> choose_starts(std::span<const Point> nearest, std::size_t count, const Model& model) {
  if (count == 0 || nearest.empty()) return {};
  std::vector<Point> starts;
  for (const Point& x : nearest.first(std::min(nearest.size(), start_candidates)))
    if (std::ranges::count(starts, x) == 0) starts.push_back(x);
  const auto cost = [&](const Point& x) { return cost_of(x, model); };
  std::ranges::stable_sort(starts.begin() + 1, starts.end(), {}, cost);
  starts.resize(std::min(starts.size(), count));
  std::ranges::stable_sort(starts, {}, cost);
  return starts;
}

std::vector<Range> consensus(std::span<const Point> voters, double share, const Match& match,
                             const Model& model) {
  std::vector<Range> fixings;
  std::vector<double> votes(voters.size());
  for (const int j : match.columns) {
    if (j == Match::absent || !model.is_integer(j)) continue;
    std::ranges::transform(voters, votes.begin(), [&](const Point& x) { return std::round(x[j]); });
    // A value that has a majority is the median.
    const auto median = votes.begin() + votes.size() / 2;
    std::ranges::nth_element(votes, median);
    if (std::ranges::count(votes, *median) >= share * votes.size()) fixings.push_back({j, *median, *median});
  }
  return fixings;
}

std::vector<Neighbourhood> choose_neighbourhoods(std::span<const Point> nearest, int nodes,
                                                 const Match& match, const Model& model) {
  std::vector<Neighbourhood> chosen;
  if (nodes == 0 || nearest.size() < 2) return chosen;
  const int integers = model.integer_count();
  for (const auto& [count, share] : agreements) {
    std::vector<Range> fixings =
        consensus(nearest.first(std::min(nearest.size(), count)), share, match, model);
    if (fixings.size() >= least_fixed_share * integers && fixings.size() < integers &&
        std::ranges::count(chosen, fixings, &Neighbourhood::ranges) == 0)
      chosen.push_back({std::move(fixings), nodes});
  }
  return chosen;
}

}  // namespace

int apply_memory(const Part& part, const Model& model, Plan& plan) {
  const Archive archive = Archive::from_part(part);
  const std::optional<Match> match = dejamip::match(archive.layout, model);
  if (const double share = match ? matched_share(*match, model) : 0;
      share < drifted_share * archive.least_share)
    plan.drift =
        fmt::format("{} of its columns match the remembered ones, against {:.0f}% or more in training",
                    match ? fmt::format("{:.0f}%", 100 * share) : "too few", 100 * archive.least_share);
  if (!match) return 0;

  const std::vector<Point> nearest = nearest_first(archive, *match, model);
  const std::vector<Point> starts = choose_starts(nearest, archive.starts, model);
  const auto neighbourhoods = choose_neighbourhoods(nearest, archive.neighbourhood_nodes, *match, model);
  PrimalHooks& hooks = plan.primal;
  hooks.starts.insert(hooks.starts.end(), starts.begin(), starts.end());
  hooks.neighbourhoods.insert(hooks.neighbourhoods.end(), neighbourhoods.begin(), neighbourhoods.end());
  const int advice = starts.size() + neighbourhoods.size();
  if (archive.pseudocosts.empty()) return advice;

  plan.hooks.pseudocosts.assign(model.column_count(), {});
  for (std::size_t k = 0; k < archive.columns(); ++k)
    if (const int j = match->columns[k]; j != Match::absent)
      plan.hooks.pseudocosts[j] = archive.pseudocost(k);
  return advice + 1;
}

}  // namespace dejamip
