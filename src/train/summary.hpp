#pragma once
#include <map>
#include <string>

#include "train/train.hpp"

namespace dejamip {

/// As in "0:07", "12:30" or "1:00:00".
[[nodiscard]] std::string clock_time(double seconds);

/// The key of Policy::measured that holds the training's budget, in seconds.
inline constexpr const char* budget_key = "budget seconds";
inline constexpr const char* time_limit_key = "time limit";

/// The training's figures, for Policy::measured.
[[nodiscard]] std::map<std::string, std::string> measurements(const Training& training,
                                                              const TrainOptions& options);

/// The closing lines for the user: each part's fate, the confirmed gain, and when the training pays off.
[[nodiscard]] std::string closing_summary(const Training& training, const TrainOptions& options);

/// Its first line, its word for a part, and its last lines.
[[nodiscard]] std::string effort(const Training& training);
[[nodiscard]] std::string_view to_string(Fate::Kind kind);
[[nodiscard]] std::string verdict(const Training& training, const TrainOptions& options);

}  // namespace dejamip
