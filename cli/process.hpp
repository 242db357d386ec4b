#pragma once
#include "model/deadline.hpp"

namespace dejamip::cli {

/// A deadline of `seconds` from the start of this process, which also expires on SIGINT or SIGTERM.
/// From this call on, the first two of those signals only ask for a stop, and the third ends the process.
[[nodiscard]] Deadline process_deadline(double seconds);
/// The same, but from this moment, for one of several solves.
[[nodiscard]] Deadline deadline_from_now(double seconds);

/// The cores that this process may run on.
[[nodiscard]] int available_cores();

}  // namespace dejamip::cli
