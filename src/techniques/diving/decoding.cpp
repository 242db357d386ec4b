#include "techniques/diving/decoding.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <ranges>

#include "features/graph.hpp"
#include "techniques/diving/bits.hpp"

namespace dejamip::diving {
namespace {

/// Past the first bit, one whose logit is smaller is left open, and so are those after it.
constexpr float sure_logit = 2.5;
constexpr std::int64_t node_limit = 200'000;
constexpr int draws = 2;
/// The shares of the predicted zeros and of the predicted ones that each trust region is drawn around.
constexpr std::array<std::array<double, 2>, 3> quotas{{{0.97, 0.75}, {0.9, 0.5}, {0.75, 0.25}}};

struct Guess {
  Range range;
  float certainty;  ///< The size of its first bit's logit.
  bool upper;       ///< That bit.
};

/// One for each open column, surest first. Adding logistic `noise` to a logit draws its bit.
std::vector<Guess> guesses(const Model& model, const nn::Matrix& logits, const auto& noise) {
  const int bits = logits.columns - static_cast<int>(coverages.size());
  std::vector<Guess> all;
  for (int j = 0; j < model.column_count(); ++j) {
    const std::optional<Range> open = open_range(model, j);
    if (!open || !std::ranges::all_of(logits.row(j), [](float logit) { return std::isfinite(logit); }))
      continue;
    const bool upper = logits(j, 0) + noise() > 0;
    Range range = half(*open, upper);
    for (int bit = 1; bit < bits && range.lower < range.upper && std::abs(logits(j, bit)) > sure_logit; ++bit)
      range = half(range, logits(j, bit) + noise() > 0);
    all.push_back({range, std::abs(logits(j, 0)), upper});
  }
  std::ranges::stable_sort(all, std::greater{}, &Guess::certainty);
  return all;
}

/// The guesses that one selective head likes best, as many as its coverage.
Neighbourhood select(std::span<const Guess> all, const nn::Matrix& logits, std::size_t head,
                     const auto& noise) {
  std::vector<std::pair<double, int>> ranks;
  ranks.reserve(all.size());
  const int output = logits.columns - static_cast<int>(coverages.size() - head);
  for (int k = 0; k < all.size(); ++k) ranks.emplace_back(-logits(all[k].range.column, output) + noise(), k);
  const auto count = static_cast<std::size_t>(coverages[head] * all.size());
  std::ranges::nth_element(ranks, ranks.begin() + count);
  std::vector<bool> chosen(all.size());
  for (const auto& [rank, k] : std::span(ranks).first(count)) chosen[k] = true;
  Neighbourhood neighbourhood{.node_limit = node_limit};
  for (std::size_t k = 0; k < all.size(); ++k)
    if (chosen[k]) neighbourhood.ranges.push_back(all[k].range);
  return neighbourhood;
}

/// In most models a one decides far more than a zero, and propagation finds the zeros from it. The
/// least sure hundredth of the zeros stay open, for the ones that were missed.
Neighbourhood everything(std::vector<Guess> all) {
  std::ranges::stable_partition(all, &Guess::upper);
  Neighbourhood neighbourhood{.node_limit = node_limit};
  const auto ones = std::ranges::count(all, true, &Guess::upper);
  for (const Guess& guess : std::span(all).first(all.size() - (all.size() - ones) / 100))
    neighbourhood.ranges.push_back(guess.range);
  return neighbourhood;
}

/// Its radius is the number of errors to be expected, and a standard deviation.
Neighbourhood trust_region(std::span<const Guess> all, const std::array<double, 2>& quota) {
  const double ones = std::ranges::count(all, true, &Guess::upper);
  std::array<double, 2> left{quota[0] * (all.size() - ones), quota[1] * ones};
  Neighbourhood neighbourhood{.node_limit = node_limit};
  double errors = 0;
  for (const Guess& guess : all) {
    if (--left[guess.upper] < 0) continue;
    neighbourhood.ranges.push_back(guess.range);
    errors += chance(-guess.certainty);
  }
  neighbourhood.radius = static_cast<int>(1 + errors + std::sqrt(errors));
  return neighbourhood;
}

}  // namespace

nn::Matrix rounding_logits(const Model& model, const Relaxation& relaxation) {
  const int bits = bits_needed(model);
  nn::Matrix logits(model.column_count(), bits + static_cast<int>(coverages.size()));
  for (int j = 0; j < model.column_count(); ++j) {
    std::optional<Range> range = open_range(model, j);
    if (!range) continue;
    const double x = relaxation.x[j], resistance = tamed(std::abs(relaxation.reduced_costs[j]));
    for (int bit = 0; bit < bits && range->lower < range->upper; ++bit) {
      const double upper = std::clamp(x - middle(*range), 0.02, 0.98);
      logits(j, bit) = static_cast<float>((1 + resistance / 4) * std::log(upper / (1 - upper)));
      range = half(*range, upper > 0.5);
    }
    std::ranges::fill(logits.row(j).subspan(bits), std::abs(logits(j, 0)));
  }
  return logits;
}

Dive decode(const Model& model, const nn::Matrix& logits, Style style) {
  const auto none = [] { return 0.0; };
  const auto logistic = [random = std::make_shared<std::mt19937>(model.column_count())] {
    const double uniform = ((*random)() + 0.5) * 0x1p-32;
    return std::log(uniform / (1 - uniform));
  };
  const std::vector<Guess> likeliest = guesses(model, logits, none);
  Dive dive{.expected = std::vector<double>(model.column_count())};
  if (likeliest.empty()) return {};
  for (const Guess& guess : likeliest) {
    const int j = guess.range.column;
    dive.expected[j] = model.is_binary(j) ? chance(logits(j, 0)) : middle(guess.range);
  }

  dive.neighbourhoods.push_back(everything(likeliest));
  if (style == Style::trust) {
    for (const auto& quota : quotas) dive.neighbourhoods.push_back(trust_region(likeliest, quota));
    return dive;
  }
  for (std::size_t head = 0; head < coverages.size(); ++head) {
    if (style == Style::likeliest) dive.neighbourhoods.push_back(select(likeliest, logits, head, none));
    for (int draw = 0; style == Style::sampled && draw < draws; ++draw)
      dive.neighbourhoods.push_back(select(guesses(model, logits, logistic), logits, head, logistic));
  }
  return dive;
}

}  // namespace dejamip::diving
