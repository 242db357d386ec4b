#include "engines/native/lp/growing_lp.hpp"

namespace dejamip::native {

GrowingLp::GrowingLp(std::span<const double> typical_costs, const Deadline& deadline)
    : workspace_{.deadline = &deadline} {
  set_cost_scales(problem_, typical_costs);
}

void GrowingLp::reset(std::span<const double> row_lower, std::span<const double> row_upper, int room) {
  simplex_.reset();
  workspace_.arena.rewind({});
  storage_.rewind({});
  count_ = 0;
  problem_.columns = room = padded(room);
  problem_.rows = static_cast<int>(row_lower.size());
  const auto stored = [&](std::span<const double> sides) {
    auto* copy = storage_.take<double>(sides.size());
    std::ranges::copy(sides, copy);
    return copy;
  };
  problem_.row_lower = stored(row_lower);
  problem_.row_upper = stored(row_upper);
  problem_.cost = cost_ = storage_.filled(room, 0.0);
  problem_.box.lower = lower_ = storage_.filled(room, 0.0);
  problem_.box.upper = upper_ = storage_.filled(room, 0.0);
  problem_.row = rows_ = storage_.filled(problem_.rows, Line{});
  problem_.column = columns_ = storage_.filled(room, Line{});
  row_entries_.resize(problem_.rows);
  for (std::vector<Entry>& entries : row_entries_) entries.clear();
  dense_rows_.assign(problem_.rows, nullptr);
}

int GrowingLp::add_column(double cost, double lower, double upper, std::span<const Entry> entries) {
  const int j = count_++;
  cost_[j] = cost;
  lower_[j] = lower;
  upper_[j] = upper;
  // Rounding in the reduced costs grows with the costs.
  problem_.cost_tolerance = std::max(problem_.cost_tolerance, 1e-12 * std::abs(cost));
  auto* copy = storage_.take<Entry>(entries.size());
  double* dense =
      is_dense(entries.size(), problem_.rows) ? storage_.filled(padded(problem_.rows), 0.0) : nullptr;
  columns_[j] = {{copy, std::ranges::copy(entries, copy).out}, dense};
  for (const auto& [i, value] : entries) {
    if (dense != nullptr) dense[i] = value;
    if (dense_rows_[i] != nullptr) dense_rows_[i][j] = value;
    row_entries_[i].push_back({j, value});
    rows_[i].entries = row_entries_[i];
  }
  workspace_.operations += 30 + 5.0 * entries.size();
  if (simplex_) simplex_->open_column(j);
  return j;
}

void GrowingLp::start(const Basis& basis) {
  for (int i = 0; i < problem_.rows; ++i) {
    if (!is_dense(row_entries_[i].size(), problem_.columns)) continue;
    rows_[i].dense = dense_rows_[i] = storage_.filled(problem_.columns, 0.0);
    for (const auto& [j, value] : row_entries_[i]) dense_rows_[i][j] = value;
  }
  simplex_.emplace(problem_, workspace_).load(basis);
}

}  // namespace dejamip::native
