// Families with quadratic objectives.
#include <array>

#include "families/generators.hpp"

namespace dejamip::generators {
namespace {

void require_density(int columns, int percent) {
  require(percent <= 100, "the density is a percentage");
  require_at_most_limit(0.5 * columns * columns);
}

}  // namespace

/// Gallo, Hammer and Simeone (1980): items, and pairs of them, earn 1 to 100.
Model quadratic_knapsack(Size size, Random& random) {
  const int items = size[0], percent = size[1];
  require_density(items, percent);
  Model model{.maximize = true};
  std::vector<Entry> load;
  double total = 0;
  for (int j = 0; j < items; ++j) {
    add_binary(model, random.integer(1, 100), label("take", {j}));
    total += load.emplace_back(j, random.integer(1, 50)).value;
    for (int i = 0; i < j; ++i)
      if (random.index(100) < percent) model.quadratic_cost.push_back({i, j, 1.0 * random.integer(1, 100)});
  }
  add_row(model, -infinity, std::move(load), std::floor(total * random.real(0.25, 0.75)), "capacity");
  return model;
}

/// An edge of weight w, from -10 to 10, earns w (x_i + x_j - 2 x_i x_j).
Model max_cut(Size size, Random& random) {
  const int nodes = size[0], percent = size[1];
  require_density(nodes, percent);
  Model model{.maximize = true};
  for (int j = 0; j < nodes; ++j) {
    add_binary(model, 0, label("side", {j}));
    for (int i = 0; i < j; ++i)
      if (const double weight = random.integer(-10, 10); random.index(100) < percent && weight != 0) {
        model.cost[i] += weight;
        model.cost[j] += weight;
        model.quadratic_cost.push_back({i, j, -2 * weight});
      }
  }
  return model;
}

/// Risk less return, with a covariance of a few factors. Exactly `held` assets get an equal lot, and the rest
/// of the wealth goes to those freely.
Model portfolio(Size size, Random& random) {
  constexpr int factors = 4;
  const int assets = size[0], held = size[1], percent = size[2];
  require(held <= assets, "more assets are held than there are");
  require_density(2 * assets, percent);
  const double lot = percent / 100.0, free = held * (1 - lot);
  std::vector<std::array<double, factors>> loadings(assets);
  std::vector<double> own_risk(assets);
  std::vector<Entry> amounts, count, spread;  // For each column, its asset and how much of that a unit holds.
  Model model;
  for (int a = 0; a < assets; ++a) {
    for (double& loading : loadings[a]) loading = random.real(-1, 2);
    own_risk[a] = random.real(1, 4);
    const double gain = random.real(0, 2.0 * held);
    const int hold = add_binary(model, rounded(-gain * lot), label("hold", {a}));
    count.push_back({hold, 1});
    amounts.push_back({a, lot});
    if (percent == 100) continue;
    spread.push_back({add_continuous(model, rounded(-gain), free, label("extra", {a})), 1});
    amounts.push_back({a, 1});
    add_row(model, -infinity, {{hold, -free}, spread.back()}, 0, label("needs_lot", {a}));
  }
  for (int j = 0; j < amounts.size(); ++j)
    for (int i = 0; i <= j; ++i) {
      const int a = amounts[i].index, b = amounts[j].index;
      double covariance = std::inner_product(loadings[a].begin(), loadings[a].end(), loadings[b].begin(),
                                             a == b ? own_risk[a] : 0);
      covariance = rounded(covariance) * amounts[i].value * amounts[j].value;
      if (covariance != 0) model.quadratic_cost.push_back({i, j, i == j ? covariance : 2 * covariance});
    }
  add_row(model, held, std::move(count), held, "held");
  if (percent < 100) add_row(model, free, std::move(spread), free, "wealth");
  return model;
}

/// Facilities go to places in a square. A share of their pairs have a flow of 1 to 9, which costs its
/// distance.
Model quadratic_assignment(Size size, Random& random) {
  const int count = size[0], percent = size[1];
  require_at_most_limit(1.0 * count * count);
  require_density(count * count, percent);
  Model model;
  std::vector<Point> places;
  std::vector<std::vector<Entry>> of_facility(count), of_place(count);
  for (int f = 0; f < count; ++f) {
    places.emplace_back(random);
    for (int p = 0; p < count; ++p)
      of_place[p].push_back(of_facility[f].emplace_back(add_binary(model, 0, label("put", {f, p})), 1));
  }
  for (int g = 0; g < count; ++g) {
    add_row(model, 1, of_facility[g], 1, label("facility", {g}));
    add_row(model, 1, of_place[g], 1, label("place", {g}));
    for (int f = 0; f < g; ++f) {
      const double flow = random.integer(1, 9);
      if (random.index(100) >= percent) continue;
      for (int pair = 0; pair < count * count; ++pair)
        if (const int p = pair / count, q = pair % count; p != q)
          model.quadratic_cost.push_back(
              {f * count + p, g * count + q, flow * std::ceil(10 * places[p].distance(places[q]))});
    }
  }
  return model;
}

}  // namespace dejamip::generators
