#pragma once
#include <utility>
#include <vector>

namespace dejamip {

/// Union-find over 0, 1, ..., count - 1.
class DisjointSets {
 public:
  explicit DisjointSets(int count) : link_(count, -1) {}

  [[nodiscard]] int root(int member) {
    while (link_[member] >= 0) {
      if (const int above = link_[link_[member]]; above >= 0) link_[member] = above;
      member = link_[member];
    }
    return member;
  }
  /// Returns the size of the joined set.
  int join(int first, int second) {
    first = root(first);
    second = root(second);
    if (first == second) return -link_[first];
    if (link_[first] > link_[second]) std::swap(first, second);
    link_[first] += std::exchange(link_[second], first);
    return -link_[first];
  }

 private:
  std::vector<int> link_;  ///< A member's parent, or minus the size of a root's set.
};

}  // namespace dejamip
