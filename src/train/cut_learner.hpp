#pragma once
#include <memory>

#include "train/readings.hpp"

namespace dejamip {

/// What the learners of cuts share. Their multipliers are by row, so they need a family of one shape with an
/// LP that is not too large. Each races a short list of studies, and ends it at the first that is plainly
/// harmful.
class CutLearner : public Learner {
 public:
  explicit CutLearner(std::shared_ptr<Readings> readings) : readings_(std::move(readings)) {}

  [[nodiscard]] double weight(Goal goal) const final { return goal == Goal::proof ? 0.7 : 0.2; }
  [[nodiscard]] bool waits(Goal) const final { return true; }
  std::optional<Candidate> propose(const Evidence& evidence) final;
  [[nodiscard]] std::vector<std::string_view> variants() const final { return {}; }
  void observe(const std::string&, double gain) final { harmful_ |= gain < -0.4; }
  [[nodiscard]] std::string excuse() const final { return excuse_; }

 protected:
  [[nodiscard]] const Model& reference() const { return readings_->reference(); }
  [[nodiscard]] virtual bool suits(const Model& model) const = 0;
  /// The candidate at this place in the list, whose study takes about `seconds`.
  [[nodiscard]] virtual std::optional<Candidate> candidate(int place, double seconds,
                                                           const TrainOptions& options) const = 0;

 private:
  std::shared_ptr<Readings> readings_;
  int proposed_ = 0;
  bool harmful_ = false;
  std::string excuse_;
};

}  // namespace dejamip
