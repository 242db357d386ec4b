#pragma once
#include <functional>
#include <optional>
#include <stdexcept>

#include "jobs/job.hpp"

namespace dejamip {

/// Thrown from a wait once the user has asked to stop.
struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

/// Runs jobs side by side, and keeps the time that they are charged to. Its end cancels what still runs.
class Executor {
 public:
  /// The caller's name for a job: not negative, and never used twice.
  using Ticket = int;
  struct Done {
    Ticket ticket;
    Run run;
  };

  virtual ~Executor() = default;

  /// How many jobs the caller may have under way at once.
  [[nodiscard]] virtual int slots() const = 0;
  /// Seconds since it was made.
  virtual double now() = 0;
  virtual void start(Ticket ticket, Job job) = 0;
  /// The next job to end, however it ended, or nothing once the time is `until`.
  virtual std::optional<Done> wait(double until) = 0;
  /// Ends a job that is under way, with no result.
  virtual void cancel(Ticket ticket) = 0;
  /// Does costly work in this process, unless it remembers the result of the work that `name` describes.
  virtual std::string once(std::string_view /*name*/, const std::function<std::string()>& work) {
    return work();
  }
};

}  // namespace dejamip
