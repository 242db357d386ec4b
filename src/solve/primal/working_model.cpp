#include "solve/primal/working_model.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "engines/engine.hpp"
#include "model/breach.hpp"
#include "model/check.hpp"
#include "solve/repair.hpp"

namespace dejamip {
namespace {

/// Violated rows are often near copies of each other, so a few at a time do.
constexpr std::size_t fewest_admitted = 30;

Model with_rows(const Model& whole, std::span<const int> rows) {
  Model model{.cost = whole.cost, .lower = whole.lower, .upper = whole.upper, .type = whole.type};
  for (const int i : rows) model.add_row(whole.row_lower[i], whole.rows[i], whole.row_upper[i]);
  return model;
}

}  // namespace

WorkingModel::WorkingModel(const Model& whole, LazyRows lazy) : whole_(whole), lazy_(std::move(lazy)) {
  std::vector<int>& out = lazy_.rows;
  std::erase_if(out,
                [&, plain = whole.is_plain()](int i) { return !plain || i < 0 || i >= whole.row_count(); });
  std::ranges::sort(out);
  out.erase(std::unique(out.begin(), out.end()), out.end());
}

std::vector<int> WorkingModel::rows_in() {
  std::vector<int> rows;
  std::ranges::set_difference(std::views::iota(0, whole_.row_count()), lazy_.rows, std::back_inserter(rows));
  return rows;
}

std::shared_ptr<const Model> WorkingModel::current() {
  const std::scoped_lock lock(mutex_);
  if (lazy_.rows.empty()) return {std::shared_ptr<void>(), &whole_};
  if (!current_) current_ = std::make_shared<Model>(with_rows(whole_, rows_in()));
  return current_;
}

bool WorkingModel::admit_violated(std::span<const double> x) {
  const std::scoped_lock lock(mutex_);
  if (lazy_.rows.empty()) return false;
  const Metered metered(lazy_.meter);
  std::vector<Entry> violated;
  for (const int i : lazy_.rows)
    if (const double amount = breach(whole_.row_lower[i], dot(whole_.rows[i], x), whole_.row_upper[i]);
        amount > feasibility_tolerance)
      violated.push_back({i, amount});
  if (violated.empty()) return false;

  std::ranges::stable_sort(violated, std::greater{}, &Entry::value);
  violated.resize(std::min(violated.size(), fewest_admitted + violated.size() / 4));
  std::ranges::sort(violated, {}, &Entry::index);
  std::erase_if(lazy_.rows,
                [&](int i) { return std::ranges::binary_search(violated, i, {}, &Entry::index); });
  for (const Entry& row : violated) needed_.push_back(row.index);
  current_.reset();
  return true;
}

std::vector<int> WorkingModel::binding_rows(std::span<const double> solution) {
  constexpr double margin = 1e-3;
  const std::scoped_lock lock(lp_mutex_, mutex_);
  std::vector<int> rows = needed_;
  for (const std::span<const double> x : {solution, std::span<const double>(relaxation_.x)})
    for (int i = 0; i < whole_.row_count() && !x.empty(); ++i) {
      const double activity = dot(whole_.rows[i], x), room = margin * std::max(1.0, std::abs(activity));
      if (activity - room < whole_.row_lower[i] || activity + room > whole_.row_upper[i]) rows.push_back(i);
    }
  return rows;
}

void WorkingModel::admit_all() {
  const std::scoped_lock lock(mutex_);
  lazy_.rows.clear();
  current_.reset();
}

std::optional<std::vector<double>> WorkingModel::complete(std::span<const double> x,
                                                          const Deadline& deadline) {
  admit_violated(x);
  while (true) {
    std::optional<std::vector<double>> completed = dejamip::complete(*current(), x, deadline);
    if (!completed || !admit_violated(*completed)) return completed;
  }
}

Relaxation WorkingModel::relaxation(const Deadline& deadline) {
  const std::scoped_lock lp_lock(lp_mutex_);
  if (relaxation_.known() || deadline.expired() || !highs_engine().supports(whole_)) return relaxation_;
  Relaxation found;
  do {
    std::unique_lock lock(mutex_);
    const std::vector<int> rows = rows_in();
    lock.unlock();
    if (!lp_) lp_.emplace(with_rows(whole_, lp_rows_ = rows));
    std::vector<bool> loaded(whole_.row_count());
    for (const int i : lp_rows_) loaded[i] = true;
    for (const int i : rows)
      if (!loaded[i])
        lp_->add_row(whole_.row_lower[i], whole_.rows[lp_rows_.emplace_back(i)], whole_.row_upper[i]);
    found = lp_->solve(deadline);
    if (!found.known()) return found;
  } while (admit_violated(found.x));

  std::vector<double> duals(whole_.row_count());
  for (std::size_t k = 0; k < lp_rows_.size(); ++k) duals[lp_rows_[k]] = found.duals[k];
  found.duals = std::move(duals);
  lp_.reset();
  return relaxation_ = std::move(found);
}

}  // namespace dejamip
