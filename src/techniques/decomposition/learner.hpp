#pragma once
#include <memory>
#include <set>

#include "techniques/decomposition/contests.hpp"
#include "techniques/decomposition/decomposition.hpp"
#include "train/readings.hpp"

namespace dejamip {

/// Races the most promising rules of detection, and not decomposing. Where a rule wins, it tries the columns
/// and duals of past roots as a start. Where the winner varies from one instance to the next, it fits a
/// selector.
class DecompositionLearner final : public Learner {
 public:
  explicit DecompositionLearner(std::shared_ptr<Readings> readings) : readings_(std::move(readings)) {}

  [[nodiscard]] std::string_view name() const override { return decomposition_part; }
  [[nodiscard]] double weight(Goal) const override { return 0.5; }
  Candidate inherit(const Part& earlier, const Evidence& evidence) override;
  std::vector<Candidate> openers(const Evidence& evidence) override;
  std::optional<Collection> collect(const Evidence& evidence) override;
  bool experiment(const Evidence& evidence, Workbench& workbench, double until) override;
  std::optional<Candidate> propose(const Evidence& evidence) override;
  [[nodiscard]] std::vector<std::string_view> variants() const override { return {"columns", "selector"}; }
  Candidate as_variant(Candidate candidate, std::string_view variant, const Evidence& evidence) override;
  void observe(const std::string& label, double gain) override { gains_[label] = gain; }
  [[nodiscard]] std::string excuse() const override { return excuse_; }

 private:
  /// Detects on a typical example, once.
  void survey(const Evidence& evidence);
  [[nodiscard]] bool insists_on(std::string_view variant, const Evidence& evidence) const;
  /// The rule that has done best, or else promises most.
  [[nodiscard]] const std::string& best_rule() const;
  [[nodiscard]] Candidate with_columns(const std::string& rule, bool with_points) const;
  [[nodiscard]] Candidate with_selector(const Evidence& evidence) const;
  [[nodiscard]] bool winner_varies() const;

  std::shared_ptr<Readings> readings_;
  bool surveyed_ = false, shares_layout_ = false, collected_ = false, contested_ = false;
  std::vector<std::string> rules_;  ///< Most promising first.
  double belief_ = 0;               ///< The default selector's, in the first.
  std::map<std::string, double> gains_;
  std::set<std::string> proposed_;
  ColumnStart inherited_;  ///< In the layout of the readings.
  std::map<const Instance*, decomposing::Contest> contests_;
  std::string excuse_;
};

}  // namespace dejamip
