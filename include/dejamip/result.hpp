#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dejamip {

enum class Status { optimal, infeasible, unbounded, time_limit, memory_limit, interrupted };

[[nodiscard]] std::string_view to_string(Status status);

struct TracePoint {
  double seconds;
  double objective;
  std::optional<double> bound;
};

/// How often a learned part gave advice, and the time that making and following it took.
struct PartUsage {
  std::string name;
  std::int64_t calls = 0;
  double seconds = 0;
};

/// Values are in the user's sense, with the objective's constant.
struct Result {
  Status status = Status::time_limit;
  std::optional<double> objective, bound, gap;
  /// Best first, each checked on the user's model. Empty where there is no objective.
  std::vector<std::vector<double>> solutions;
  double seconds = 0;
  std::int64_t nodes = 0;
  std::string engine;
  std::vector<TracePoint> trace;  ///< One point for each new incumbent.
  std::vector<PartUsage> parts;
  std::vector<std::string> warnings;
};

}  // namespace dejamip
