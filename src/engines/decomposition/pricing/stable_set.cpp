#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "engines/decomposition/pricing/selection.hpp"

namespace dejamip::branch_price {
namespace {

using Word = std::uint64_t;
using Set = std::span<Word>;

Word bit(int vertex) { return Word{1} << vertex % 64; }

/// The first member, or -1.
int first_of(Set set) {
  for (std::size_t w = 0; w < set.size(); ++w)
    if (set[w] != 0) return static_cast<int>(64 * w) + std::countr_zero(set[w]);
  return -1;
}

int last_of(Set set) {
  for (std::size_t w = set.size(); w-- > 0;)
    if (set[w] != 0) return static_cast<int>(64 * w + std::bit_width(set[w])) - 1;
  return -1;
}

/// Vertices are the items with a profit, least first.
class StableSets {
 public:
  StableSets(const Items& items, NodeBudget nodes) : nodes_(nodes) {
    for (int item = 0; item < items.size(); ++item)
      if (items.profit[item] > 0) item_of_.push_back(item);
    std::ranges::stable_sort(item_of_, {}, [&](int item) { return items.profit[item]; });
    const int count = static_cast<int>(item_of_.size());
    words_ = count / 64 + 1;
    std::vector<int> vertex_of(items.size(), -1);
    for (int v = 0; v < count; ++v) {
      vertex_of[item_of_[v]] = v;
      profit_.push_back(items.profit[item_of_[v]]);
    }
    uncovered_.resize(count);
    adjacent_.resize(count * words_);
    stack_.resize((2 * count + 5) * words_);
    for (int v = 0; v < count && !items.conflicts.empty(); ++v) {
      for (const int other : items.conflicts[item_of_[v]])
        if (const int w = vertex_of[other]; w >= 0) neighbours(v)[w / 64] |= bit(w);
      best_.operations += 30 + 2.0 * items.conflicts[item_of_[v]].size();
    }
  }

  Selection solve() && {
    for (int v = 0; v < profit_.size(); ++v) slot(1)[v / 64] |= bit(v);
    const double limit = cover(slot(1), slot(2), HUGE_VAL);
    slack_ = 1e-13 * limit;
    search(1, 0);
    best_.bound = nodes_.exhausted() ? limit : best_.profit;
    for (int& member : best_.items) member = item_of_[member];
    return std::move(best_);
  }

 private:
  Set neighbours(int vertex) { return {&adjacent_[vertex * words_], words_}; }
  Set slot(int number) { return {&stack_[number * words_], words_}; }

  /// Covers the profits of `free` by weighted cliques, within `budget`. Leaves in `rest` the vertices that
  /// are not wholly covered: a set without them has no more profit than the weight that is returned.
  double cover(Set free, Set rest, double budget) {
    std::ranges::copy(free, rest.begin());
    std::ranges::copy(profit_, uncovered_.begin());
    const Set joinable = slot(0);
    double spent = 0;
    for (int start = first_of(rest); start >= 0; start = first_of(rest)) {
      std::ranges::copy(rest, joinable.begin());
      clique_.clear();
      double weight = HUGE_VAL;
      for (int v = start; v >= 0; v = first_of(joinable)) {
        clique_.push_back(v);
        weight = std::min(weight, uncovered_[v]);
        for (std::size_t w = 0; w < words_; ++w) joinable[w] &= neighbours(v)[w];
      }
      best_.operations += 5 + clique_.size() * (4.0 + words_);
      if (spent + weight > budget) break;
      spent += weight;
      for (const int v : clique_) {
        uncovered_[v] -= weight;
        if (uncovered_[v] <= 0) rest[v / 64] &= ~bit(v);
      }
    }
    return spent;
  }

  /// The vertices that may still join are in slot `level`.
  void search(int level, double profit) {
    if (profit > best_.profit) {
      best_.profit = profit;
      best_.items = chosen_;
    }
    const Set free = slot(level), branches = slot(level + 1), next = slot(level + 2);
    // The first descent goes on to a maximal set, whatever the limit.
    if (!nodes_.take() && profit < best_.profit) return;
    cover(free, branches, best_.profit + slack_ - profit);
    best_.operations += 20 + 0.2 * profit_.size();
    for (int v = last_of(branches); v >= 0; v = nodes_.exhausted() ? -1 : last_of(branches)) {
      branches[v / 64] &= ~bit(v);
      free[v / 64] &= ~bit(v);
      for (std::size_t w = 0; w < words_; ++w) next[w] = free[w] & ~neighbours(v)[w];
      chosen_.push_back(v);
      search(level + 2, profit + profit_[v]);
      chosen_.pop_back();
    }
  }

  std::vector<int> item_of_, chosen_, clique_;
  std::vector<double> profit_, uncovered_;
  std::size_t words_;
  std::vector<Word> adjacent_, stack_;
  Selection best_;
  NodeBudget nodes_;
  double slack_ = 0;
};

}  // namespace

Selection best_stable_set(const Items& items, NodeBudget nodes) { return StableSets(items, nodes).solve(); }

}  // namespace dejamip::branch_price
