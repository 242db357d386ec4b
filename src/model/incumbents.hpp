#pragma once
#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "dejamip/model.hpp"

namespace dejamip {

/// The best checked solutions of a minimisation, and the only door through which a point becomes an answer.
/// Engines and threads that share one object share their incumbents. Thread-safe.
class Incumbents {
 public:
  struct Solution {
    double objective;
    std::vector<double> x;
    /// Ties go by the values, so what is kept does not depend on which thread came first.
    auto operator<=>(const Solution&) const = default;
  };
  /// Given a point with whole integers that fails the check, proposes another.
  using Repair = std::function<std::optional<std::vector<double>>(std::span<const double>)>;
  /// Told of each new best solution, in order, under the lock.
  using Listener = std::function<void(const Solution&)>;

  /// `model` must outlive this. `capacity` solutions that differ in their integers are kept.
  explicit Incumbents(const Model& model, int capacity = 1, Repair repair = {}, Listener listener = {});

  /// Rounds the integers of `x`, checks it on the model, repairs it if need be, and stores it if it ranks.
  /// Returns the objective of the point as checked, which a repair may have changed; nothing if it is
  /// infeasible.
  std::optional<double> offer(std::span<const double> x);

  /// The best objective, or infinity. Cheap enough to read at every node.
  [[nodiscard]] double objective() const { return objective_.load(std::memory_order_relaxed); }
  /// Whether a solution of this objective would be kept, and so is worth the check.
  [[nodiscard]] bool has_room_for(double objective) const;
  [[nodiscard]] std::optional<Solution> best() const;
  /// Best first.
  [[nodiscard]] std::vector<Solution> all() const;

 private:
  void store(Solution solution);

  const Model& model_;
  int capacity_;
  Repair repair_;
  Listener listener_;
  mutable std::mutex mutex_;
  std::vector<Solution> solutions_;
  std::atomic<double> objective_ = infinity;
};

}  // namespace dejamip
