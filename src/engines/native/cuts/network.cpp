#include "engines/native/cuts/network.hpp"

#include <algorithm>

namespace dejamip::native::cuts {

Network::Network(const Model& model) : arcs(model.cost.size()) {
  const auto is_integer = [&](const Entry& entry) { return model.is_integer(entry.index); };
  // Equations have the first claim to be an arc's ends.
  for (const bool equations : {true, false}) {
    for (int i = 0; i < model.row_count(); ++i) {
      if ((model.row_lower[i] == model.row_upper[i]) != equations) continue;
      const auto row = model.rows[i];
      const auto integers = std::ranges::count_if(row, is_integer);
      const bool node = integers < row.size() && (equations || integers == 0);
      const bool shared_capacity = !node && integers == 1 && row.size() > 2;
      if (node && (model.row_lower[i] > 0 || model.row_upper[i] < 0)) terminals.push_back(i);
      if (!node && !shared_capacity) continue;
      const int control = node ? -1 : std::ranges::find_if(row, is_integer)->index;
      for (const auto& [j, value] : row) {
        if (model.is_integer(j)) continue;
        Arc& arc = arcs[j];
        if (shared_capacity) {
          arc.capacity = {i, value};
          arc.control = control;
        } else if (arc.ends[1].index < 0) {
          arc.ends[arc.ends[0].index >= 0] = {i, value};
        }
      }
    }
  }
}

}  // namespace dejamip::native::cuts
