#pragma once
#include <atomic>
#include <cstdint>
#include <memory>

#include "model/deadline.hpp"

namespace dejamip {

/// How often one learned part gave advice, and the time that making and following it took. Thread-safe.
struct Meter {
  std::atomic<std::int64_t> calls = 0;
  std::atomic<double> seconds = 0;
};

/// Books its own lifetime to a meter, if there is one.
class Metered {
 public:
  explicit Metered(const std::shared_ptr<Meter>& meter) : meter_(meter.get()) {}
  Metered(const Metered&) = delete;
  Metered& operator=(const Metered&) = delete;
  ~Metered() {
    if (meter_ != nullptr) meter_->seconds += clock_.elapsed();
  }

  void count() const {
    if (meter_ != nullptr) ++meter_->calls;
  }

 private:
  Meter* meter_;
  Deadline clock_;
};

}  // namespace dejamip
