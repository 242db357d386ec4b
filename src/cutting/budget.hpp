#pragma once
#include <algorithm>

#include "model/deadline.hpp"

namespace dejamip::cuts {

/// An allowance of time, and of counted operations at about a nanosecond each. A search that only the latter
/// limits repeats exactly.
class Budget {
 public:
  Budget(const Deadline& deadline, double operations)
      : deadline_(deadline),
        start_(deadline.elapsed()),
        seconds_(deadline.remaining()),
        operations_(operations) {}

  /// This share of the whole, from now on.
  [[nodiscard]] Budget part(double share) const {
    return {deadline_.within(share * seconds_), share * operations_};
  }
  /// From 0 to 1 and beyond, with these operations done.
  [[nodiscard]] double used(double operations) const {
    return deadline_.expired()
               ? 1
               : std::max(operations / operations_, (deadline_.elapsed() - start_) / seconds_);
  }
  [[nodiscard]] const Deadline& deadline() const { return deadline_; }

 private:
  Deadline deadline_;
  double start_, seconds_, operations_;
};

}  // namespace dejamip::cuts
