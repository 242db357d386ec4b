#pragma once
#include <deque>

#include "engines/decomposition/subproblem.hpp"

namespace dejamip::branch_price {

/// The newest columns of the whole search, for nodes and heuristics that lack them.
class Pool {
 public:
  explicit Pool(const Formulation& formulation) : capacity_(1000 + 20 * formulation.rows()) {}

  void add(const SharedColumn& column) {
    columns_.push_back(column);
    if (columns_.size() > capacity_) columns_.pop_front();
  }
  [[nodiscard]] std::size_t size() const { return columns_.size(); }
  /// Up to `most` different ones that the subproblem admits, with the least reduced costs below `limit`.
  [[nodiscard]] std::vector<SharedColumn> cheapest(const Subproblem& subproblem,
                                                   std::span<const double> duals, double cost_weight,
                                                   double limit, std::size_t most) const;

 private:
  std::size_t capacity_;
  std::deque<SharedColumn> columns_;
};

}  // namespace dejamip::branch_price
