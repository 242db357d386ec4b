#pragma once
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <map>

#include "jobs/executor.hpp"

namespace dejamip::testing {

/// Runs nothing: `model` says what each job would give, and the clock jumps from one ending to the next.
class SimulatedExecutor final : public Executor {
 public:
  SimulatedExecutor(int slots, std::function<Run(const Job&)> model, double interrupt_at = infinity)
      : slots_(slots), model_(std::move(model)), interrupt_at_(interrupt_at) {}

  [[nodiscard]] int slots() const override { return slots_; }
  double now() override { return now_; }
  void start(Ticket ticket, Job job) override {
    EXPECT_LT(running_.size(), slots_);
    Run run = model_(job);
    run.cap = job.cap;
    running_.emplace(now_ + run.seconds, Done{ticket, run});
  }
  std::optional<Done> wait(double until) override {
    const double next = running_.empty() ? infinity : running_.begin()->first;
    now_ = std::max(now_, std::min(next, until));
    if (now_ >= interrupt_at_) throw Interrupted();
    if (next > now_) return std::nullopt;
    return std::move(running_.extract(running_.begin()).mapped());
  }
  void cancel(Ticket ticket) override {
    EXPECT_EQ(std::erase_if(running_, [&](const auto& entry) { return entry.second.ticket == ticket; }), 1);
  }

 private:
  int slots_;
  std::function<Run(const Job&)> model_;
  double interrupt_at_, now_ = 0;
  std::multimap<double, Done> running_;  ///< By the time of their end.
};

/// A solve that needs `seconds` to prove an optimum of 100, and closes its gap and its tree evenly.
inline Run steady_run(const Job& job, double seconds) {
  if (seconds <= job.cap)
    return {.seconds = seconds,
            .status = Status::optimal,
            .objective = 100,
            .bound = 100,
            .gap = 0,
            .explored = 1};
  const double explored = job.cap / seconds, gap = 0.05 * (1 - explored);
  return {.seconds = job.cap, .objective = 100, .bound = 100 * (1 - gap), .gap = gap, .explored = explored};
}

}  // namespace dejamip::testing
