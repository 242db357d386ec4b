#include "train/summary.hpp"

#include <fmt/format.h>

#include <cmath>

namespace dejamip {
namespace {

std::string speed_up(const Confirmation& confirmation, const TrainOptions& options) {
  const char* hedge = confirmation.estimated > 0   ? "an estimated "
                      : confirmation.cut_short > 0 ? "at least "
                                                   : "";
  std::string words =
      fmt::format("{}{:.2f}x on {} held-back instance{} ({} {:.3g} s {}, {:.3g} s trained)", hedge,
                  confirmation.untrained / confirmation.trained, confirmation.instances,
                  confirmation.instances == 1 ? "" : "s",
                  options.goal == Goal::proof ? "time to a proof" : "primal integral", confirmation.untrained,
                  options.from ? "with the older policy" : "untrained", confirmation.trained);
  if (confirmation.estimated > 0)
    words += fmt::format("; {} did not finish, and count by gap and tree", confirmation.estimated);
  return words;
}

std::string worst_slowdown(const Confirmation& confirmation) {
  if (confirmation.worst_ratio > 1) return fmt::format("{:.2f}x", confirmation.worst_ratio);
  return fmt::format("none; the least gain was {:.2f}x", 1 / confirmation.worst_ratio);
}

std::string pay_back(const Training& training) {
  const Confirmation& confirmation = *training.confirmation;
  if (confirmation.estimated > 0) return "unknown, since not every solve finished";
  if (confirmation.seconds_saved <= 0) return "none in time, since the solves were no shorter on average";
  return fmt::format("after {}{:.0f} solves", confirmation.cut_short > 0 ? "at most " : "",
                     std::ceil(training.seconds / confirmation.seconds_saved));
}

bool confirmed(const Training& training) { return training.confirmation && training.confirmation->won; }

}  // namespace

std::string clock_time(double seconds) {
  const long whole = std::lround(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::map<std::string, std::string> measurements(const Training& training, const TrainOptions& options) {
  std::map<std::string, std::string> measured{
      {budget_key, fmt::format("{}", options.budget)},
      {"training seconds", fmt::format("{:.1f}", training.seconds)},
      {"instances", std::to_string(training.instances)},
      {"goal", options.goal == Goal::proof ? "proof" : "primal"},
      {"gap", fmt::format("{}", options.conditions.gap)},
      {"solve threads", std::to_string(options.conditions.threads)},
      {"speed-up", confirmed(training) ? speed_up(*training.confirmation, options) : "none confirmed"}};
  if (options.time_limit < infinity) measured[time_limit_key] = fmt::format("{}", options.time_limit);
  if (options.from && options.from->measured.contains("speed-up"))
    measured["older policy's speed-up"] = options.from->measured.at("speed-up");
  if (confirmed(training)) measured["worst slowdown"] = worst_slowdown(*training.confirmation);
  return measured;
}

std::string_view to_string(Fate::Kind kind) {
  return kind == Fate::Kind::kept ? "kept" : kind == Fate::Kind::lost ? "lost" : "not tried";
}

std::string effort(const Training& training) {
  return fmt::format("Trained on {} instances in {}, with {} solves.\n", training.instances,
                     clock_time(training.seconds), training.solves);
}

std::string closing_summary(const Training& training, const TrainOptions& options) {
  std::string text = effort(training);
  for (const Fate& fate : training.fates)
    text += fmt::format("  {:<15}{:<11}{}\n", fate.part, to_string(fate.kind), fate.detail);
  return text + verdict(training, options);
}

std::string verdict(const Training& training, const TrainOptions& options) {
  if (confirmed(training))
    return fmt::format("Speed-up:       {}\nWorst slowdown: {}\n", speed_up(*training.confirmation, options),
                       worst_slowdown(*training.confirmation)) +
           (options.goal == Goal::proof ? fmt::format("Pay-back:       {}\n", pay_back(training)) : "");

  if (options.from && !training.confirmation)
    return "The older policy's parts have learned the new instances, which were too few to race on.\n";
  if (options.from)
    return "The update was not confirmed on held-back instances, so the older parts stay as they were.\n";
  std::string text;
  if (!training.confirmation)
    text += "Nothing clearly beat the untrained solve.";
  else if (training.confirmation->instances == 0)
    text += "No held-back instance could be compared, so no gain is confirmed.";
  else
    text += fmt::format("The finalist showed no clear gain: {}.", speed_up(*training.confirmation, options));
  return text + (training.policy.parts.empty()
                     ? "\nThis is the default policy: it solves as if there were none.\n"
                     : "\nThe policy holds only the parts named by --keep.\n");
}

}  // namespace dejamip
