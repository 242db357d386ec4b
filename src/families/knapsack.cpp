#include "families/generators.hpp"

namespace dejamip::generators {

/// Chu and Beasley (1998): each row holds half of its weights, and a profit follows the item's mean weight.
Model knapsack(Size size, Random& random) {
  constexpr double tightness = 0.5;
  const int rows = size[0], items = size[1];
  require_at_most_limit(1.0 * rows * items);

  Model model{.maximize = true};
  std::vector<double> item_weight(items);
  for (int i = 0; i < rows; ++i) {
    std::vector<Entry> weights(items);
    double total = 0;
    for (int j = 0; j < items; ++j) {
      weights[j] = {j, static_cast<double>(random.integer(1, 1000))};
      total += weights[j].value;
      item_weight[j] += weights[j].value;
    }
    add_row(model, -infinity, std::move(weights), std::floor(tightness * total), label("resource", {i}));
  }
  for (int j = 0; j < items; ++j)
    add_binary(model, std::round(item_weight[j] / rows + random.real(0, 500)), label("take", {j}));
  return model;
}

}  // namespace dejamip::generators
