#include "engines/decomposition/master.hpp"

namespace dejamip::branch_price {

Master::Master(const Formulation& formulation, const Deadline& deadline)
    : formulation_(formulation),
      own_(formulation.parts.master.column_count()),
      lp_(formulation.cost, deadline) {
  for (int i = 0; i < formulation.shared_rows; ++i)
    scale_.push_back(native::row_scale(formulation.by_row[i]));
}

int Master::append(const Subproblem& subproblem, const SharedColumn& column, double lower, double upper) {
  entries_.clear();
  for (const auto& [i, value] : column->entries) entries_.push_back({i, scale_[i] * value});
  for (int i = formulation_.rows(); const Decision& row : subproblem.added_rows()) {
    if (const double value = row.coefficient(*column); value != 0) entries_.push_back({i, value});
    ++i;
  }
  columns_.push_back(column);
  keys_.insert(column->key);
  return lp_.add_column(column->cost, lower, upper, entries_);
}

void Master::load(const Subproblem& subproblem, const Snapshot& snapshot, int room) {
  const Formulation& f = formulation_;
  scale_.resize(subproblem.rows(), 1);
  std::vector<double> lower(subproblem.rows()), upper(subproblem.rows());
  for (int i = 0; i < subproblem.rows(); ++i) {
    lower[i] = scale_[i] * subproblem.sides(i).first;
    upper[i] = scale_[i] * subproblem.sides(i).second;
  }
  kept_ = f.rows() + 30;
  lp_.reset(lower, upper, own_ + static_cast<int>(snapshot.columns.size()) + room + 2 * f.rows() + 30);
  columns_.clear();
  keys_.clear();
  const Domain own = subproblem.domain(f.groups);
  for (int j = 0; j < own_; ++j) {
    entries_.clear();
    for (const auto& [i, value] : f.by_variable[f.first_variable[f.groups] + j])
      entries_.push_back({i, scale_[i] * value});
    lp_.add_column(f.parts.master.cost[j], own.lower[j], own.upper[j], entries_);
  }

  // A forbidden column that is basic stays, fixed, for the dual simplex to drive out.
  native::Basis basis{.rows = snapshot.basis.rows, .at_upper = snapshot.basis.at_upper};
  std::vector<bool> basic(snapshot.columns.size());
  for (const int j : snapshot.basis.columns) {
    if (j < own_) basis.columns.push_back(j);
    if (j >= own_) basic[j - own_] = true;
  }
  for (std::size_t k = 0; k < snapshot.columns.size(); ++k) {
    const SharedColumn& column = snapshot.columns[k];
    const double taken = subproblem.times_taken(*column);
    const bool admitted = subproblem.admits(*column);
    if (!admitted && !basic[k] && taken == 0) continue;
    const int j = append(subproblem, column, taken, admitted ? infinity : taken);
    if (basic[k]) basis.columns.push_back(j);
  }
  lp_.start(basis);
}

void Master::narrow(const Subproblem& subproblem) {
  if (subproblem.rows() != lp_.problem().rows) return load(subproblem, snapshot());
  native::Simplex& simplex = lp_.simplex();
  const Domain own = subproblem.domain(formulation_.groups);
  for (int j = 0; j < own_; ++j) simplex.set_bounds(j, own.lower[j], own.upper[j]);
  for (const auto& [column, count] : subproblem.taken()) {
    const int j = own_ + static_cast<int>(std::ranges::find(columns_, column) - columns_.begin());
    simplex.set_bounds(j, count, std::max(count, simplex.box().upper[j]));
  }
  for (int j = own_; j < lp_.columns(); ++j)
    if (const double lower = simplex.box().lower[j];
        simplex.box().upper[j] > lower && !subproblem.admits(*columns_[j - own_]))
      simplex.set_bounds(j, lower, lower);
}

Master::Snapshot Master::snapshot() const {
  const native::Simplex& simplex = lp_.simplex();
  Snapshot result{.basis = simplex.basis()};
  std::erase_if(result.basis.columns, [&](int j) { return j >= own_; });
  std::vector<std::pair<double, int>> idle;
  for (int j = own_; j < lp_.columns(); ++j) {
    const bool basic = simplex.positions()[j] >= 0;
    if (basic) result.basis.columns.push_back(own_ + static_cast<int>(result.columns.size()));
    if (basic || simplex.box().lower[j] > 0) {
      result.columns.push_back(columns_[j - own_]);
    } else if (simplex.box().upper[j] > 0) {
      idle.emplace_back(simplex.reduced_cost(j), -j);
    }
  }
  const auto end = idle.begin() + std::min(idle.size(), kept_);
  std::ranges::nth_element(idle, end);
  for (auto each = idle.begin(); each != end; ++each)
    result.columns.push_back(columns_[-each->second - own_]);
  return result;
}

int Master::add(const Subproblem& subproblem, std::span<const SharedColumn> columns) {
  if (lp_.room() < columns.size()) {
    const std::size_t kept = kept_;
    load(subproblem, snapshot(), static_cast<int>(columns.size()));
    kept_ = kept + 1 + kept / 20;
  }
  int added = 0;
  for (const SharedColumn& column : columns) {
    if (keys_.contains(column->key)) continue;
    append(subproblem, column, 0, infinity);
    ++added;
  }
  return added;
}

std::vector<double> Master::unscaled(std::vector<double> duals) const {
  const native::Problem& problem = lp_.problem();
  for (int i = 0; i < problem.rows; ++i)
    duals[i] =
        std::isinf(duals[i] > 0 ? problem.row_lower[i] : problem.row_upper[i]) ? 0 : scale_[i] * duals[i];
  return duals;
}

std::vector<double> Master::duals() const {
  std::vector<double> values(lp_.problem().rows);
  for (int i = 0; i < values.size(); ++i) values[i] = lp_.simplex().dual(i);
  return unscaled(std::move(values));
}

std::vector<double> Master::farkas_duals() const {
  std::vector<double> values = lp_.simplex().farkas_multipliers();
  double largest = 1e-12;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  for (double& value : values) value = std::abs(value) < 1e-12 * largest ? 0 : value / largest;
  return unscaled(std::move(values));
}

Mixture Master::mixture() const {
  const native::Simplex& simplex = lp_.simplex();
  Mixture result{.own = simplex.point()};
  for (int j = own_; j < lp_.columns(); ++j)
    if (result.own[j] > 1e-9) result.shares.push_back({columns_[j - own_], result.own[j]});
  result.own.resize(own_);
  return result;
}

bool Master::has_whole_weights() const {
  return std::ranges::none_of(lp_.simplex().basic_columns(), [&](int j) {
    return j >= own_ && !columns_[j - own_]->is_ray && is_fractional(lp_.simplex().value(j));
  });
}

double Master::trial(const Decision& decision, int pivots) {
  native::Simplex& simplex = lp_.simplex();
  const double before = simplex.objective();
  const native::Simplex::Checkpoint checkpoint = simplex.save();
  if (const int j = decision.range.column; decision.group == formulation_.groups) {
    const double lower = std::max(decision.range.lower, simplex.box().lower[j]);
    simplex.set_bounds(j, lower, std::max(lower, std::min(decision.range.upper, simplex.box().upper[j])));
  }
  for (int j = own_; j < lp_.columns(); ++j)
    if (simplex.box().upper[j] > 0 && !decision.admits(*columns_[j - own_])) simplex.set_bounds(j, 0, 0);
  const double rise =
      simplex.solve(infinity, pivots) == native::LpStatus::pruned ? infinity : simplex.objective() - before;
  simplex.restore(checkpoint);
  simplex.release(checkpoint);
  return rise;
}

}  // namespace dejamip::branch_price
