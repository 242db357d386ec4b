#pragma once
#include <concepts>
#include <exception>
#include <utility>

namespace dejamip {

/// Keeps an exception from crossing the frames of a solver that calls back, and raises it afterwards.
class ExceptionBarrier {
 public:
  /// False if `body` threw, or an earlier one did, in which case it is not run.
  bool run(std::invocable auto&& body) noexcept {
    try {
      if (!first_) body();
    } catch (...) {
      first_ = std::current_exception();
    }
    return !first_;
  }
  void rethrow() {
    if (first_) std::rethrow_exception(std::exchange(first_, nullptr));
  }

 private:
  std::exception_ptr first_;
};

}  // namespace dejamip
