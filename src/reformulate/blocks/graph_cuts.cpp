#include "reformulate/blocks/graph_cuts.hpp"

#include <metis.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <numeric>

#include "reformulate/blocks/arrangement.hpp"
#include "reformulate/blocks/colours.hpp"

namespace dejamip::blocks {

GraphCuts::GraphCuts(const Model& model, std::vector<bool> master)
    : model_(model), master_(std::move(master)), vertex_of_column_(model.column_count()) {
  Colours colours(model);
  colours.refine(model.rows, 3);
  row_at_ = order_by(colours.rows);
  std::erase_if(row_at_, [&](int i) { return master_[i]; });
  const int rows = static_cast<int>(row_at_.size());
  int vertices = rows;
  for (const int j : order_by(colours.columns)) vertex_of_column_[j] = vertices++;

  start_.assign(vertices + 1, 0);
  for (int v = 0; v < rows; ++v) {
    start_[v + 1] = static_cast<int>(model.rows[row_at_[v]].size());
    for (const Entry& entry : model.rows[row_at_[v]]) ++start_[vertex_of_column_[entry.index] + 1];
  }
  std::partial_sum(start_.begin(), start_.end(), start_.begin());
  neighbours_.resize(start_.back());
  std::vector<int> next = start_;
  for (int v = 0; v < rows; ++v)
    for (const Entry& entry : model.rows[row_at_[v]]) neighbours_[next[vertex_of_column_[entry.index]]++] = v;
  for (int w = rows; w < vertices; ++w)
    for (int e = start_[w]; e < start_[w + 1]; ++e) neighbours_[next[neighbours_[e]]++] = w;
}

/// A column gets the level of the first row that reaches it.
int GraphCuts::spread(int start, int first, std::vector<int>& level) const {
  std::vector<int> queue{start};
  level[start] = first;
  int last_row = start;
  for (std::size_t k = 0; k < queue.size(); ++k) {
    const int v = queue[k];
    const bool is_row = v < row_at_.size();
    if (is_row) last_row = v;
    for (int e = start_[v]; e < start_[v + 1]; ++e)
      if (const int w = neighbours_[e]; level[w] < 0) {
        level[w] = level[v] + !is_row;
        queue.push_back(w);
      }
  }
  return last_row;
}

/// The row that a first search reaches last is near one end of a longest shortest path.
void GraphCuts::find_levels() {
  level_.assign(start_.size() - 1, -1);
  std::vector<int> trial = level_;
  for (int v = 0, first = 0; v < row_at_.size(); ++v)
    if (level_[v] < 0) first = level_[spread(spread(v, 0, trial), first, level_)] + 1;
}

Decomposition GraphCuts::staircase(int parts) {
  if (level_.empty()) find_levels();
  const int rows = static_cast<int>(row_at_.size());
  std::vector<int> above(rows + 1), crossing(rows + 1);  // Each of the cut that comes before a level.
  for (int v = 0; v < rows; ++v) ++above[level_[v] + 1];
  std::partial_sum(above.begin(), above.end(), above.begin());
  for (int w = rows; w < level_.size(); ++w)
    if (std::any_of(neighbours_.begin() + start_[w], neighbours_.begin() + start_[w + 1],
                    [&](int v) { return level_[v] > level_[w]; }))
      ++crossing[level_[w] + 1];

  // Each cut lies within half a part of where it would make the parts equal.
  std::vector<int> cuts(parts + 1);
  const auto flaw = [&](int level, int k) {
    return std::pair(crossing[level], std::abs(1.0 * above[level] * parts / rows - k));
  };
  for (int level = 1; level < rows && above[level] < rows; ++level) {
    const int k = static_cast<int>(std::lround(1.0 * above[level] * parts / rows));
    if (k > 0 && k < parts && (cuts[k] == 0 || flaw(level, k) < flaw(cuts[k], k))) cuts[k] = level;
  }
  std::vector<int> part(rows);
  for (int v = 0; v < rows; ++v)
    part[v] =
        static_cast<int>(std::ranges::count_if(cuts, [&](int cut) { return cut > 0 && cut <= level_[v]; }));
  return with_linking_columns(part, parts);
}

void GraphCuts::bisect() {
  static_assert(std::is_same_v<idx_t, int>);
  int vertices = static_cast<int>(start_.size()) - 1, constraints = 1, parts = most_parts, cut = 0;
  part_.assign(vertices, 0);
  if (vertices < 2 * most_parts || neighbours_.empty()) return;
  // Cutting a long row or column costs one border line however many of its entries are cut.
  std::vector<int> weights(neighbours_.size());
  const auto degree = [&](int v) { return start_[v + 1] - start_[v]; };
  for (int v = 0; v < vertices; ++v)
    for (int e = start_[v]; e < start_[v + 1]; ++e)
      weights[e] = 1 + 32 / std::max(degree(v), degree(neighbours_[e]));
  std::array<int, METIS_NOPTIONS> options{};
  METIS_SetDefaultOptions(options.data());
  options[METIS_OPTION_UFACTOR] = 200;
  options[METIS_OPTION_NITER] = 4;
  static std::mutex mutex;  // METIS has one random stream for the whole process.
  const std::scoped_lock lock(mutex);
  if (METIS_PartGraphRecursive(&vertices, &constraints, start_.data(), neighbours_.data(), nullptr, nullptr,
                               weights.data(), &parts, nullptr, nullptr, options.data(), &cut,
                               part_.data()) != METIS_OK)
    std::ranges::fill(part_, 0);
}

Decomposition GraphCuts::partition(int parts, bool cut_rows) {
  if (part_.empty()) bisect();
  std::vector<int> part = part_;
  for (int& each : part) each /= most_parts / parts;  // The halves of a part have neighbouring numbers.
  if (!cut_rows) return with_linking_columns(part, parts);
  Decomposition result{.block_of_row = std::vector(model_.row_count(), Decomposition::master)};
  for (int v = 0; v < row_at_.size(); ++v)
    if (std::all_of(neighbours_.begin() + start_[v], neighbours_.begin() + start_[v + 1],
                    [&](int w) { return part[w] == part[neighbours_[start_[v]]]; }))
      result.block_of_row[row_at_[v]] = Decomposition::open;
  return finished(model_, std::move(result));
}

Decomposition GraphCuts::with_linking_columns(const std::vector<int>& part_of_row, int parts) const {
  Decomposition result{parts, std::vector(model_.row_count(), Decomposition::master)};
  for (int v = 0; v < row_at_.size(); ++v) result.block_of_row[row_at_[v]] = part_of_row[v];
  std::vector<bool> loose;
  loose.reserve(model_.column_count());
  for (const int block : column_blocks(model_, result)) loose.push_back(block == linking);
  for (const int i : row_at_) result.block_of_row[i] = Decomposition::open;
  return finished(model_, std::move(result), loose);
}

}  // namespace dejamip::blocks
