#include "families/generators.hpp"

namespace dejamip::generators {

/// Capacitated p-median after Osman and Christofides (1994): demands from 1 to 20 fill 90% of the medians.
Model p_median(Size size, Random& random) {
  const int count = size[0], medians = size[1];
  require(medians <= count, "there are more medians than points");
  require_at_most_limit(2.0 * count * count);
  std::vector<Point> points;
  std::vector<int> demands;
  for (int i = 0; i < count; ++i) {
    points.emplace_back(random);
    demands.push_back(random.integer(1, 20));
  }
  const int total = std::accumulate(demands.begin(), demands.end(), 0);
  const int capacity = capacity_for(demands, medians, 10 * total / (9 * medians));

  Model model;
  std::vector<std::vector<Entry>> choices(count);
  std::vector<Entry> opened;
  for (int k = 0; k < count; ++k) {
    opened.push_back({add_binary(model, 0, label("open", {k})), 1});
    std::vector<Entry> load{{opened[k].index, -1.0 * capacity}};
    for (int i = 0; i < count; ++i) {
      const int serve =
          add_binary(model, std::floor(100 * points[i].distance(points[k])), label("serve", {i, k}));
      load.push_back({serve, 1.0 * demands[i]});
      choices[i].push_back({serve, 1});
    }
    add_row(model, -infinity, std::move(load), 0, label("capacity", {k}));
  }
  for (int i = 0; i < count; ++i) add_row(model, 1, std::move(choices[i]), 1, label("point", {i}));
  add_row(model, medians, std::move(opened), medians, "medians");
  return model;
}

}  // namespace dejamip::generators
