#include "model/incumbents.hpp"

#include <algorithm>
#include <cassert>

#include "model/check.hpp"

namespace dejamip {

Incumbents::Incumbents(const Model& model, int capacity, Repair repair, Listener listener)
    : model_(model), capacity_(capacity), repair_(std::move(repair)), listener_(std::move(listener)) {
  assert(!model.maximize && capacity > 0);
}

std::optional<double> Incumbents::offer(std::span<const double> x) {
  std::vector<double> point(x.begin(), x.end());
  const auto passes = [&] {
    round_integers(model_, point);
    return worst_violation(model_, point).acceptable();
  };
  if (!passes()) {
    auto repaired = repair_ ? repair_(point) : std::nullopt;
    if (!repaired) return std::nullopt;
    point = std::move(*repaired);
    if (!passes()) return std::nullopt;
  }
  const double objective = model_.objective(point);
  store({objective, std::move(point)});
  return objective;
}

void Incumbents::store(Solution solution) {
  const std::scoped_lock lock(mutex_);
  const auto twin = std::ranges::find_if(solutions_, [&](const Solution& other) {
    for (int j = 0; j < model_.column_count(); ++j)
      if (model_.is_integer(j) && other.x[j] != solution.x[j]) return false;
    return true;
  });
  if (twin != solutions_.end()) {
    if (*twin <= solution) return;
    solutions_.erase(twin);
  }
  const auto place = std::ranges::upper_bound(solutions_, solution);
  solutions_.insert(place, std::move(solution));
  if (solutions_.size() > capacity_) solutions_.pop_back();
  if (solutions_.front().objective < objective_) {
    objective_ = solutions_.front().objective;
    if (listener_) listener_(solutions_.front());
  }
}

bool Incumbents::has_room_for(double objective) const {
  const std::scoped_lock lock(mutex_);
  return solutions_.size() < capacity_ || objective < solutions_.back().objective;
}

std::optional<Incumbents::Solution> Incumbents::best() const {
  const std::scoped_lock lock(mutex_);
  if (solutions_.empty()) return std::nullopt;
  return solutions_.front();
}

std::vector<Incumbents::Solution> Incumbents::all() const {
  const std::scoped_lock lock(mutex_);
  return solutions_;
}

}  // namespace dejamip
