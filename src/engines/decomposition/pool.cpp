#include "engines/decomposition/pool.hpp"

namespace dejamip::branch_price {

std::vector<SharedColumn> Pool::cheapest(const Subproblem& subproblem, std::span<const double> duals,
                                         double cost_weight, double limit, std::size_t most) const {
  std::vector<std::pair<double, const SharedColumn*>> found;
  for (const SharedColumn& column : columns_) {
    const double cost = subproblem.added_rows().empty()
                            ? cost_weight * column->cost - dot(column->entries, duals)
                            : subproblem.reduced_cost(*column, duals, cost_weight);
    if (cost < limit && subproblem.admits(*column)) found.emplace_back(cost, &column);
  }
  std::ranges::sort(found, {}, [](const auto& each) { return std::pair(each.first, (*each.second)->key); });
  std::vector<SharedColumn> columns;
  for (const auto& [cost, column] : found)
    if (columns.size() < most && (columns.empty() || columns.back()->key != (*column)->key))
      columns.push_back(*column);
  return columns;
}

}  // namespace dejamip::branch_price
