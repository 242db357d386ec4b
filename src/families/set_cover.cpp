#include <algorithm>
#include <unordered_set>

#include "families/generators.hpp"

namespace dejamip::generators {

/// Balas and Ho (1980): a 0/1 matrix of density 0.05, with at least two ones in a column and one in a row.
Model set_cover(Size size, Random& random) {
  constexpr double density = 0.05;
  const int rows = size[0], columns = size[1];
  require(rows >= 2, "each column covers two rows or more");
  const double wanted = std::round(density * rows * columns);
  require_at_most_limit(wanted + rows + 2.0 * columns);

  std::vector<std::vector<Entry>> covers(rows);
  std::unordered_set<std::int64_t> ones;
  const auto add_one = [&](int row, int column) {
    const bool is_new = ones.insert(std::int64_t{row} * columns + column).second;
    if (is_new) covers[row].push_back({column, 1});
    return is_new;
  };
  for (int j = 0; j < columns; ++j)
    for (int count = 0; count < 2;) count += add_one(random.index(rows), j);
  for (int i = 0; i < rows; ++i)
    if (covers[i].empty()) add_one(i, random.index(columns));
  while (static_cast<double>(ones.size()) < wanted) {
    const int row = random.index(rows);
    add_one(row, random.index(columns));
  }

  Model model;
  for (int j = 0; j < columns; ++j) add_binary(model, random.integer(1, 100), label("pick", {j}));
  for (int i = 0; i < rows; ++i) add_row(model, 1, std::move(covers[i]), infinity, label("cover", {i}));
  return model;
}

}  // namespace dejamip::generators
