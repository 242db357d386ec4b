#include "reformulate/blocks/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "reformulate/blocks/arrangement.hpp"

namespace dejamip::blocks {
namespace {

constexpr int side = 420, margin = 20, heading = 44;
constexpr std::string_view block_colour = "#bcd9f2", master_colour = "#fbd9a5", linking_colour = "#d5c4ea";

/// Where each index stands once they are sorted by `key`.
std::vector<int> places(int count, const auto& key) {
  std::vector<int> order(count), place(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, key);
  for (int k = 0; k < count; ++k) place[order[k]] = k;
  return place;
}

/// One stroke for each run of cells that hold a nonzero.
std::string nonzeros(const Model& model, const std::vector<int>& row_place,
                     const std::vector<int>& column_place) {
  const std::int64_t width = std::clamp(model.column_count(), 1, side),
                     height = std::clamp(model.row_count(), 1, side);
  std::vector<std::string> cells(height, std::string(width, ' '));
  for (int i = 0; i < model.row_count(); ++i)
    for (const Entry& entry : model.rows[i])
      cells[row_place[i] * height / model.row_count()]
           [column_place[entry.index] * width / model.column_count()] = '#';
  std::string path;
  for (int y = 0; y < height; ++y)
    for (std::size_t x = cells[y].find('#'); x < width; x = cells[y].find('#', x)) {
      const std::size_t end = std::min<std::size_t>(cells[y].find(' ', x), width);
      path += fmt::format("M{} {}.5H{}", x, y, end);
      x = end;
    }
  return fmt::format(R"svg(<path transform="scale({:g} {:g})" stroke="#16324f" d="{}"/>)svg",
                     1.0 * side / width, 1.0 * side / height, path);
}

std::string areas(const Model& model, const Outline& outline) {
  const double across = 1.0 * side / std::max(1, model.column_count()),
               down = 1.0 * side / std::max(1, model.row_count());
  const auto box = [&](int x, int y, int width, int height, std::string_view colour) {
    return fmt::format(R"(<rect x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}" fill="{}"/>)",
                       x * across, y * down, width * across, height * down, colour);
  };
  std::string shapes = box(0, 0, outline.linking_columns, model.row_count(), linking_colour) +
                       box(0, 0, model.column_count(), outline.master_rows, master_colour);
  int x = outline.linking_columns + outline.master_columns, y = outline.master_rows;
  for (std::size_t k = 0; k < outline.rows.size(); x += outline.columns[k], y += outline.rows[k], ++k)
    if (outline.columns[k] * across >= 0.5 || outline.rows[k] * down >= 0.5)
      shapes += box(x, y, outline.columns[k], outline.rows[k], block_colour);
  return shapes;
}

std::string panel(int number, std::string_view title, std::string_view contents) {
  return fmt::format(
      R"svg(<g transform="translate({} {})"><text y="-12">{}</text>{}<rect width="{}" height="{}" fill="none" stroke="#888"/></g>)svg"
      "\n",
      margin + number * (side + margin), heading, title, contents, side, side);
}

}  // namespace

std::string picture(const Model& model, const Decomposition& decomposition) {
  const Outline outline(model, decomposition);
  const std::vector<int> owner = column_blocks(model, decomposition);
  const std::string before = nonzeros(model, places(model.row_count(), std::identity{}),
                                      places(model.column_count(), std::identity{}));
  const std::string after =
      nonzeros(model, places(model.row_count(), [&](int i) { return decomposition.block_of_row[i]; }),
               places(model.column_count(), [&](int j) { return owner[j]; }));
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}")"
      R"( font-family="sans-serif" font-size="13">)"
      R"(<rect width="{0}" height="{1}" fill="white"/>)"
      "\n{2}{3}</svg>\n",
      2 * side + 3 * margin, side + heading + margin,
      panel(0, fmt::format("As written: {} rows, {} columns", model.row_count(), model.column_count()),
            before),
      panel(1,
            fmt::format("Decomposed: {} blocks, {} master rows, {} linking columns", decomposition.blocks,
                        outline.master_rows, outline.linking_columns),
            areas(model, outline) + after));
}

}  // namespace dejamip::blocks
