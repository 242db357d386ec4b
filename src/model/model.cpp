#include "dejamip/model.hpp"

#include <algorithm>
#include <numeric>

namespace dejamip {

SparseMatrix SparseMatrix::transposed(int width) const {
  SparseMatrix result;
  result.start_.assign(width + 1, 0);
  for (const Entry& entry : entries_) ++result.start_[entry.index + 1];
  std::partial_sum(result.start_.begin(), result.start_.end(), result.start_.begin());
  result.entries_.resize(entries_.size());
  std::vector<std::size_t> next = result.start_;
  for (int i = 0; i < size(); ++i)
    for (const auto& [index, value] : (*this)[i]) result.entries_[next[index]++] = {i, value};
  return result;
}

int Model::integer_count() const {
  int count = 0;
  for (int j = 0; j < column_count(); ++j) count += is_integer(j);
  return count;
}

bool Model::is_plain() const {
  return quadratic_cost.empty() && quadratic_rows.empty() && indicators.empty() && sets.empty() &&
         std::ranges::all_of(type, [](ColumnType t) { return t <= ColumnType::integer; });
}

double Model::objective(std::span<const double> x) const {
  double sum = std::inner_product(cost.begin(), cost.end(), x.begin(), 0.0);
  for (const auto& term : quadratic_cost) sum += term.value * x[term.first] * x[term.second];
  return sum + offset;
}

std::string Model::column_name(int column) const {
  return column_names.empty() ? "x" + std::to_string(column + 1) : column_names[column];
}

std::string Model::row_name(int row) const {
  return row_names.empty() ? "c" + std::to_string(row + 1) : row_names[row];
}

int Model::add_column(double cost, double lower, double upper, ColumnType type, std::string name) {
  this->cost.push_back(cost);
  this->lower.push_back(lower);
  this->upper.push_back(upper);
  this->type.push_back(type);
  if (!name.empty()) column_names.push_back(std::move(name));
  return column_count() - 1;
}

int Model::add_row(double lower, std::span<const Entry> entries, double upper, std::string name) {
  rows.append(entries);
  row_lower.push_back(lower);
  row_upper.push_back(upper);
  if (!name.empty()) row_names.push_back(std::move(name));
  return row_count() - 1;
}

}  // namespace dejamip
