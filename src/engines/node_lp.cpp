#include "engines/node_lp.hpp"

namespace dejamip {

void NodeLpBuilder::add_column(const Column& column) {
  if (column.lower == column.upper) {
    places_.push_back({-1, column.lower});
    return;
  }
  const ColumnType type = column.integer ? ColumnType::integer : ColumnType::continuous;
  places_.push_back({lp_.model.add_column(column.cost, column.lower, column.upper, type), 0});
  lp_.relaxation.x.push_back(column.value);
  lp_.relaxation.reduced_costs.push_back(column.reduced_cost);
  lp_.columns.push_back(column.state);
}

void NodeLpBuilder::add_row(double lower, std::span<const Entry> entries, double upper, double dual,
                            double age) {
  Model& model = lp_.model;
  row_.clear();
  double fixed = 0, least = 0, most = 0;
  for (const auto& [column, value] : entries) {
    const auto [j, constant] = places_[column];
    fixed += value * constant;
    if (j < 0) continue;
    row_.push_back({j, value});
    least += value * (value > 0 ? model.lower[j] : model.upper[j]);
    most += value * (value > 0 ? model.upper[j] : model.lower[j]);
  }
  // A row with a dual stays, so that the costs remain the duals' combination of the rows.
  if (row_.empty() || (dual == 0 && least >= lower - fixed && most <= upper - fixed)) return;
  model.add_row(lower - fixed, row_, upper - fixed);
  lp_.relaxation.duals.push_back(dual);
  lp_.row_ages.push_back(age);
}

}  // namespace dejamip
