#pragma once
#include <atomic>
#include <cstdint>

namespace dejamip {

/// How often one learned part gave advice, and the time that making and following it took. Thread-safe.
struct Meter {
  std::atomic<std::int64_t> calls = 0;
  std::atomic<double> seconds = 0;
};

}  // namespace dejamip
