#pragma once
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace dejamip {

/// Calls `tick` every few milliseconds on a thread of its own, until the returned object is destroyed.
[[nodiscard]] inline std::jthread start_ticker(std::function<void()> tick) {
  return std::jthread([tick = std::move(tick)](const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any alarm;
    std::unique_lock lock(mutex);
    while (!alarm.wait_for(lock, stop, std::chrono::milliseconds(20), [&] { return stop.stop_requested(); }))
      tick();
  });
}

}  // namespace dejamip
