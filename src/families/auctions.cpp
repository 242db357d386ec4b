#include <algorithm>

#include "families/generators.hpp"

namespace dejamip::generators {
namespace {

constexpr double another_item_chance = 0.7, budget_factor = 1.5, resale_factor = 0.5;
constexpr std::size_t most_substitutes = 5;

using Bundle = std::vector<int>;

struct Bid {
  Bundle items;  ///< In rising order.
  double price;
};

struct Market {
  std::vector<double> values;
  std::vector<std::vector<double>> compatibility;  ///< Symmetric, then each row scaled to a sum of one.

  Market(int items, Random& random) : values(items), compatibility(items, std::vector<double>(items)) {
    for (double& value : values) value = random.real(1, 100);
    for (int i = 0; i < items; ++i)
      for (int k = 0; k < i; ++k) compatibility[i][k] = compatibility[k][i] = 1 - random.real();
    for (std::vector<double>& row : compatibility) {
      const double sum = std::accumulate(row.begin(), row.end(), 0.0);
      for (double& entry : row) entry /= sum;
    }
  }

  [[nodiscard]] double common_value(const Bundle& bundle) const {
    double sum = 0;
    for (const int item : bundle) sum += values[item];
    return sum;
  }
};

class Bidder {
 public:
  Bidder(const Market& market, Random& random)
      : market_(market), random_(random), interest_(market.values.size()) {
    for (double& interest : interest_) interest = 1 - random.real();
  }

  /// A first bid and its substitutes; nothing if the first has no positive price.
  std::vector<Bid> bids() {
    std::size_t size = 1;
    while (size < interest_.size() && random_.real() < another_item_chance) ++size;
    const Bid first = grow(random_.weighted(interest_), size);
    if (first.price <= 0) return {};

    std::vector<Bid> substitutes;
    for (const int item : first.items) substitutes.push_back(grow(item, size));
    std::ranges::stable_sort(substitutes, std::greater{}, &Bid::price);
    std::vector<Bid> kept{first};
    for (const Bid& bid : substitutes)
      if (kept.size() <= most_substitutes && bid.price > 0 && bid.price <= budget_factor * first.price &&
          market_.common_value(bid.items) >= resale_factor * market_.common_value(first.items) &&
          std::ranges::find(kept, bid.items, &Bid::items) == kept.end())
        kept.push_back(bid);
    return kept;
  }

 private:
  /// Draws each further item in proportion to the interest in it times its compatibility with the bundle.
  Bid grow(int first_item, std::size_t size) {
    Bundle bundle{first_item};
    std::vector<double> weights(interest_.size());
    while (bundle.size() < size) {
      for (std::size_t i = 0; i < weights.size(); ++i)
        weights[i] += interest_[i] * market_.compatibility[bundle.back()][i];
      for (const int item : bundle) weights[item] = 0;
      bundle.push_back(random_.weighted(weights));
    }
    std::ranges::sort(bundle);
    double price = std::pow(size, 1.2);
    for (const int item : bundle) price += market_.values[item] + 50 * (2 * interest_[item] - 1);
    return {std::move(bundle), rounded(price)};
  }

  const Market& market_;
  Random& random_;
  std::vector<double> interest_;
};

}  // namespace

/// The "arbitrary" scheme of Leyton-Brown, Pearson and Shoham (2000).
Model auctions(Size size, Random& random) {
  const int items = size[0], bid_count = size[1];
  require(items >= 2, "an auction has two items or more");
  require_at_most_limit((1.0 * items + bid_count) * items);
  const Market market(items, random);

  Model model{.maximize = true};
  std::vector<std::vector<Entry>> bids_on_item(items), bids_of_bidder;
  while (model.column_count() < bid_count) {
    std::vector<Entry> own;
    for (const auto& [bundle, price] : Bidder(market, random).bids()) {
      if (model.column_count() == bid_count) break;
      own.push_back({add_binary(model, price, label("bid", {model.column_count()})), 1});
      for (const int item : bundle) bids_on_item[item].push_back(own.back());
    }
    if (own.size() > 2) bids_of_bidder.push_back(std::move(own));  // Two bids already share an item.
  }
  for (int i = 0; i < items; ++i)
    if (!bids_on_item[i].empty())
      add_row(model, -infinity, std::move(bids_on_item[i]), 1, label("item", {i}));
  for (int k = 0; k < std::ssize(bids_of_bidder); ++k)
    add_row(model, -infinity, std::move(bids_of_bidder[k]), 1, label("bidder", {k}));
  return model;
}

}  // namespace dejamip::generators
