#include "nn/graph.hpp"

#include <numeric>

namespace dejamip::nn {

Edges Edges::transposed(int targets) const {
  Edges turned{std::vector<int>(targets + 1), std::vector<int>(target.size()),
               std::vector<float>(value.size())};
  for (const int node : target) ++turned.start[node];
  std::partial_sum(turned.start.begin(), turned.start.end(), turned.start.begin());
  // Each list is filled from its end, which leaves `start` at its beginning.
  for (int node = static_cast<int>(start.size()) - 2; node >= 0; --node)
    for (int edge = start[node + 1] - 1; edge >= start[node]; --edge) {
      const int place = --turned.start[target[edge]];
      turned.target[place] = node;
      turned.value[place] = value[edge];
    }
  return turned;
}

}  // namespace dejamip::nn
