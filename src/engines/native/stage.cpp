#include "engines/native/stage.hpp"

#include <cmath>
#include <numeric>

#include "engines/native/lp/problem.hpp"
#include "model/check.hpp"

namespace dejamip::native {
namespace {

std::vector<int> identity(int size) {
  std::vector<int> indices(size);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

/// Powers of two that bring each continuous column's entries near 1, once the rows are scaled.
std::vector<double> column_scales(const Model& model) {
  std::vector<double> scale(model.column_count(), 1);
  if (model.integer_count() == model.column_count()) return scale;
  const SparseMatrix columns = model.rows.transposed(model.column_count());
  std::vector<double> by_row(model.row_count());
  std::vector<Entry> line;
  const auto scale_of = [&](std::span<const Entry> entries, const std::vector<double>& across) {
    line.clear();
    for (const auto& [index, value] : entries) line.push_back({index, value * across[index]});
    return row_scale(line);
  };
  for (int pass = 0; pass < 3; ++pass) {
    for (int i = 0; i < model.row_count(); ++i) by_row[i] = scale_of(model.rows[i], scale);
    for (int j = 0; j < model.column_count(); ++j)
      if (!model.is_integer(j)) scale[j] = std::clamp(scale_of(columns[j], by_row), 0x1p-10, 0x1p7);
  }
  return scale;
}

}  // namespace

Stage first_stage(const Model& model) {
  return {model, [](std::vector<double> x) { return x; }, identity(model.column_count())};
}

Stage arranged(Stage stage) {
  const Model& old = stage.model;
  std::vector<int> order = identity(old.column_count()), place(order.size());
  std::ranges::stable_partition(order, [&](int j) { return old.is_integer(j); });
  const std::vector<double> scale = column_scales(old);

  Stage result;
  Model& model = result.model;
  model.offset = old.offset;
  for (const int j : order) {
    auto [lower, upper] = usable_bounds(old, j);
    if (!old.is_integer(j)) upper = std::max(lower, upper);  // They can cross only by a rounding error here.
    place[j] = model.add_column(old.cost[j] * scale[j], lower / scale[j], upper / scale[j], old.type[j]);
    result.origin.push_back(stage.origin[j]);
  }
  std::vector<Entry> entries;
  for (int i = 0; i < old.row_count(); ++i) {
    if (old.row_lower[i] == -infinity && old.row_upper[i] == infinity) continue;
    entries.clear();
    for (const auto& [j, value] : old.rows[i]) entries.push_back({place[j], value * scale[j]});
    model.add_row(old.row_lower[i], entries, std::max(old.row_lower[i], old.row_upper[i]));
  }
  result.expand = [place, scale, outer = std::move(stage.expand)](const std::vector<double>& x) {
    std::vector<double> before(x.size());
    for (int j = 0; j < x.size(); ++j) before[j] = x[place[j]] * scale[j];
    return outer(std::move(before));
  };
  return result;
}

}  // namespace dejamip::native
