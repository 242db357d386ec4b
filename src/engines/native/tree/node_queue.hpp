#pragma once
#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "engines/native/lp/simplex.hpp"

namespace dejamip::native {

/// A node that waits for its turn, by the root's columns and rows.
struct OpenNode {
  struct Change {
    int column;
    double lower, upper;
  };
  double bound = -infinity;
  double weight = 1;  ///< Its share of the tree.
  int depth = 0;
  double doubt = 0;             ///< As in Branch::doubt.
  std::vector<int> fixed;       ///< 2j for a column j at its lower bound in the root, 2j + 1 at its upper.
  std::vector<Change> changes;  ///< All other bounds that differ from the root's.
  Basis basis;

  /// The least comes first.
  [[nodiscard]] double rank() const { return bound + doubt; }
  [[nodiscard]] std::size_t bytes() const {
    return 2 * sizeof(OpenNode) + changes.capacity() * sizeof(Change) +
           (fixed.capacity() + basis.columns.capacity() + basis.rows.capacity() + basis.at_upper.capacity()) *
               sizeof(int);
  }
};

/// Gives the best rank first; or the deepest node, which keeps the queue as short as a path.
class NodeQueue {
 public:
  [[nodiscard]] bool empty() const { return heap_.empty(); }
  [[nodiscard]] std::size_t size() const { return heap_.size(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] double best_bound() const { return least(&OpenNode::bound, !doubts_); }
  [[nodiscard]] double best_rank() const { return least(&OpenNode::rank, true); }

  void set_deepest_first(bool deepest_first) {
    if (std::exchange(later_.deepest_first, deepest_first) != deepest_first)
      std::ranges::make_heap(heap_, later_);
  }
  void push(OpenNode node) {
    bytes_ += node.bytes();
    doubts_ |= node.doubt != 0;
    heap_.push_back(std::move(node));
    std::ranges::push_heap(heap_, later_);
  }
  [[nodiscard]] OpenNode pop() {
    std::ranges::pop_heap(heap_, later_);
    OpenNode node = std::move(heap_.back());
    heap_.pop_back();
    bytes_ -= node.bytes();
    return node;
  }

 private:
  struct Later {
    bool deepest_first = false;
    bool operator()(const OpenNode& a, const OpenNode& b) const {
      return deepest_first || a.rank() == b.rank() ? a.depth < b.depth : a.rank() > b.rank();
    }
  };

  [[nodiscard]] double least(auto key, bool follows_rank) const {
    if (empty()) return infinity;
    const bool on_top = follows_rank && !later_.deepest_first;
    return std::invoke(key, on_top ? heap_.front() : *std::ranges::min_element(heap_, {}, key));
  }

  std::vector<OpenNode> heap_;
  Later later_;
  std::size_t bytes_ = 0;
  bool doubts_ = false;
};

}  // namespace dejamip::native
