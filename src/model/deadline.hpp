#pragma once
#include <algorithm>
#include <atomic>
#include <chrono>
#include <vector>

#include "dejamip/model.hpp"

namespace dejamip {

/// One monotonic clock for a whole solve, and the flags that can end it early. Copies share the start.
class Deadline {
 public:
  using Clock = std::chrono::steady_clock;

  Deadline() : Deadline(infinity) {}
  explicit Deadline(double seconds, Clock::time_point start = Clock::now())
      : start_(start), limit_(seconds) {}

  [[nodiscard]] double elapsed() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }
  [[nodiscard]] double remaining() const { return std::max(0.0, limit_ - elapsed()); }
  [[nodiscard]] bool stopped() const {
    return std::ranges::any_of(flags_, [](const std::atomic<bool>* flag) { return flag->load(); });
  }
  [[nodiscard]] bool expired() const { return stopped() || elapsed() >= limit_; }

  /// This deadline, or `seconds` from now if that comes first.
  [[nodiscard]] Deadline within(double seconds) const {
    Deadline sooner = *this;
    sooner.limit_ = std::min(limit_, elapsed() + seconds);
    return sooner;
  }
  /// This deadline, which also expires once `flag` is set. The flag must outlive it.
  [[nodiscard]] Deadline or_when(const std::atomic<bool>& flag) const {
    Deadline sooner = *this;
    sooner.flags_.push_back(&flag);
    return sooner;
  }

 private:
  Clock::time_point start_;
  double limit_;
  std::vector<const std::atomic<bool>*> flags_;
};

}  // namespace dejamip
