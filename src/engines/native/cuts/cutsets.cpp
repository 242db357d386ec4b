// The flow into a set of nodes must meet its demand. That row cuts deep where the arcs into the set are
// barely open, so sets grow from a terminal backwards along the arcs that are most open.
#include "engines/native/cuts/searches.hpp"

namespace dejamip::native::cuts {
namespace {

constexpr int largest_set = 60;

class CutsetFinder {
 public:
  CutsetFinder(Search& search, const Network& network)
      : search_(search), point_(search.point), network_(network), absorbed_(search.model_rows) {
    crossing_.grow_to(search.model_rows);
    visited_.grow_to(search.model_rows);
  }

  /// Grows a set from a terminal until it yields a cut. With `pooled`, it takes in the other commodities.
  void grow(int terminal, bool pooled) {
    if (!pooled && absorbed_[terminal]) return;
    Aggregation& aggregation = search_.aggregation;
    aggregation.clear();
    members_.clear();
    demand_ = 0;
    const int wanted_size = pooled ? 1 + static_cast<int>(search_.random() % 8) : largest_set;
    Entry next{terminal, point_.row(terminal).lower > 0 ? -1.0 : 1.0};
    while (next.index >= 0 && members_.size() < wanted_size && !search_.spent()) {
      aggregation.add_row(next.index, next.value);
      members_.push_back(next.index);
      demand_ += demand_of(next);
      if (demand_ < tolerance) return;
      const bool starved = survey(next, pooled);
      if (pooled || !starved || !aggregation.derive(1, search_.methods)) continue;
      for (const int row : members_) absorbed_[row] = 1;
      return;
    }
    if (pooled) pool_commodities();
  }

 private:
  [[nodiscard]] double demand_of(const Entry& scaled_row) const {
    return -scaled_row.value * point_.row(scaled_row.index).nearest_bound();
  }

  /// Sets `next` to the scaled row behind the most open inflow. Returns whether the inflows, each counted at
  /// no more than its open share of the demand, fall short of that demand.
  bool survey(Entry& next, bool pooled) {
    const SparseSum& equation = search_.aggregation.equation();
    next.index = -1;
    double most_open = tolerance, supply = 0;
    point_.operations += equation.support().size();
    for (const int j : equation.support()) {
      if (j >= point_.columns || equation[j] >= 0) continue;
      const Variable& column = point_[j];
      const Network::Arc& arc = network_.arcs[j];
      const int control = pooled ? arc.control : column.upper_link ? column.upper_link->control : -1;
      const double open = column.binary() ? column.value : control >= 0 ? point_[control].value : 1;
      const double share = std::min(-equation[j] * column.value, demand_ * open);
      supply += share;
      const double priority =
          (pooled ? open : share / demand_) * (1 + static_cast<double>(search_.random() % 64) / 128);
      if (priority <= most_open) continue;
      for (const auto& [row, value] : arc.ends) {
        if (row < 0 || equation[point_.columns + row] != 0) continue;
        most_open = priority;
        next = {row, -equation[j] / value};
      }
    }
    return supply < demand_ * (1 - 1e-3);
  }

  /// Replaces the aggregation by the sum, over the commodities that must enter the set, of the same set's
  /// rows, and then each inflow by the capacity that its commodities share.
  void pool_commodities() {
    Aggregation& aggregation = search_.aggregation;
    crossing_.clear();
    inflows_.clear();
    for (const int j : aggregation.equation().support()) {
      if (j >= point_.columns || aggregation.equation()[j] == 0) continue;
      const Entry capacity = network_.arcs[j].capacity;
      if (capacity.index < 0 || crossing_[capacity.index] != 0) continue;
      crossing_.add(capacity.index, 1);
      if (aggregation.equation()[j] < 0)
        inflows_.push_back({capacity.index, -aggregation.equation()[j] / capacity.value});
    }
    aggregation.clear();
    visited_.clear();
    if (inflows_.empty()) return;
    for (const auto& [j, value] : point_.model->rows[inflows_[0].index])
      add_commodity(j, -inflows_[0].value * value);

    // The tight capacities alone leave the other flows in the cut; all of them give a cut on the controls.
    for (const bool tight : {true, false}) {
      bool changed = false;
      for (const auto& [row, multiplier] : inflows_) {
        if ((point_.row(row).distance() < tolerance) != tight) continue;
        aggregation.add_row(row, multiplier);
        changed = true;
      }
      if (changed) aggregation.derive(1, search_.methods);
    }
  }

  /// Adds the rows on one side of the cut, scaled to give `column` this coefficient, if they have a demand.
  void add_commodity(int column, double coefficient) {
    for (const Entry& end : network_.arcs[column].ends) {
      if (end.index < 0 || visited_[end.index] != 0) return;
      side_.assign(1, {end.index, coefficient / end.value});
      visited_.add(end.index, 1);
      double demand = 0;
      bool closed = true;
      for (std::size_t k = 0; k < side_.size(); ++k) {
        const auto [row, multiplier] = side_[k];
        demand += demand_of(side_[k]);
        point_.operations += point_.model->rows[row].size();
        for (const auto& [j, value] : point_.model->rows[row]) {
          const Network::Arc& arc = network_.arcs[j];
          if (arc.capacity.index >= 0 && crossing_[arc.capacity.index] != 0) continue;
          const Entry& other = arc.end_opposite(row);
          closed = closed && other.index >= 0;
          if (other.index < 0 || visited_[other.index] != 0) continue;
          visited_.add(other.index, 1);
          side_.push_back({other.index, -multiplier * value / other.value});
        }
      }
      if (!closed) continue;  // Flow leaks from this side, as where presolve has dropped a dependent row.
      if (demand > tolerance)
        for (const auto& [row, multiplier] : side_) search_.aggregation.add_row(row, multiplier);
      return;
    }
  }

  Search& search_;
  Point& point_;
  const Network& network_;
  std::vector<std::uint8_t> absorbed_;
  std::vector<int> members_;
  std::vector<Entry> inflows_, side_;
  SparseSum crossing_, visited_;
  double demand_ = 0;
};

}  // namespace

void search_cutsets(Search& search, const Network& network) {
  std::vector<int> terminals = network.terminals;
  std::ranges::shuffle(terminals, search.random);
  CutsetFinder finder(search, network);
  const bool shared = std::ranges::any_of(network.arcs, [](const Network::Arc& arc) {
    return arc.capacity.index >= 0 && arc.ends[1].index >= 0;
  });
  for (int pass = 0; pass < 3; ++pass) {
    for (const int terminal : terminals) {
      if (search.spent()) return;
      finder.grow(terminal, false);
      if (shared) finder.grow(terminal, true);
    }
  }
}

}  // namespace dejamip::native::cuts
