#pragma once
#include "hooks/branching.hpp"

namespace dejamip {

/// Makes a NodeLp from an engine's own columns, all of them in order, and then its rows.
class NodeLpBuilder {
 public:
  struct Column {
    double cost, lower, upper;
    bool integer;
    double value, reduced_cost;
    NodeLp::Column state;
  };

  void add_column(const Column& column);
  /// `entries` count the columns in the order in which they were added.
  void add_row(double lower, std::span<const Entry> entries, double upper, double dual, double age);
  /// Candidates are counted in the same way.
  void add_candidate(int column) { lp_.candidates.push_back(places_[column].index); }
  [[nodiscard]] NodeLp finish() { return std::move(lp_); }

 private:
  NodeLp lp_;
  std::vector<Entry> places_;  ///< Each column's index in the result, or -1 and its fixed value.
  std::vector<Entry> row_;
};

}  // namespace dejamip
