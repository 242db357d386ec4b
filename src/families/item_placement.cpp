#include <algorithm>

#include "families/generators.hpp"

namespace dejamip::generators {
namespace {

constexpr double worst_deficit_cost = 300;

/// The last items, one for every two bins, nearly fill a bin's share. The rest hold about as much together.
std::vector<double> draw_needs(int items, int bins, Random& random) {
  const int small = items - bins / 2;
  std::vector<double> needs(items);
  for (int i = 0; i < items; ++i)
    needs[i] = std::max(1e-4, rounded(i < small ? random.real(0, 1.0 * bins / small) : random.real(0.9, 1)));
  return needs;
}

/// Twice a bin's share, or more if dealing the items out in turn needs it.
double supply(std::span<const double> needs, double share, int bins) {
  std::vector<double> dealt(bins);
  for (std::size_t i = 0; i < needs.size(); ++i) dealt[i % bins] += needs[i];
  return rounded(std::max(2 * share, std::ranges::max(dealt)));
}

}  // namespace

/// Spreads items over bins so that each bin uses its share of every resource, as in the ML4CO competition.
Model item_placement(Size size, Random& random) {
  const int items = size[0], bins = size[1], resources = size[2];
  require(items >= bins, "there must be at least as many items as bins");
  require_at_most_limit((2.0 * resources + 1) * items * bins);
  Model model;
  for (int i = 0; i < items; ++i) {
    std::vector<Entry> places;
    places.reserve(bins);
    for (int b = 0; b < bins; ++b) places.push_back({add_binary(model, 0, label("place", {i, b})), 1});
    add_row(model, 1, std::move(places), 1, label("placed", {i}));
  }
  for (int r = 0; r < resources; ++r) {
    const std::vector<double> needs = draw_needs(items, bins, random);
    const double share = std::accumulate(needs.begin(), needs.end(), 0.0) / bins,
                 room = supply(needs, share, bins);
    const int worst = add_continuous(model, worst_deficit_cost, 1, label("worst_deficit", {r}));
    for (int b = 0; b < bins; ++b) {
      const int deficit = add_continuous(model, 1, 1, label("deficit", {b, r}));
      std::vector<Entry> use, use_of_share{{deficit, 1}};
      for (int i = 0; i < items; ++i) {
        use.push_back({i * bins + b, needs[i]});
        use_of_share.push_back({i * bins + b, std::round(1e6 * needs[i] / share) / 1e6});
      }
      add_row(model, -infinity, std::move(use), room, label("supply", {b, r}));
      add_row(model, 1, std::move(use_of_share), infinity, label("share", {b, r}));
      add_row(model, 0, {{worst, 1}, {deficit, -1}}, infinity, label("worst", {b, r}));
    }
  }
  return model;
}

}  // namespace dejamip::generators
