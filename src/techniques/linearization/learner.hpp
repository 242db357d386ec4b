#pragma once
#include <memory>

#include "techniques/linearization/linearization.hpp"
#include "train/readings.hpp"

namespace dejamip {

/// Races each formulation. Unless one is far ahead of the rest, it also times them all on each example, and
/// fits a selector.
class LinearizationLearner final : public Learner {
 public:
  explicit LinearizationLearner(std::shared_ptr<Readings> readings) : readings_(std::move(readings)) {}

  [[nodiscard]] std::string_view name() const override { return linearization_part; }
  std::vector<Candidate> openers(const Evidence& evidence) override;
  bool experiment(const Evidence& evidence, Workbench& workbench, double until) override;
  std::optional<Candidate> propose(const Evidence& evidence) override;
  [[nodiscard]] std::vector<std::string_view> variants() const override { return {"selector"}; }
  Candidate as_variant(Candidate, std::string_view, const Evidence& evidence) override {
    return with_selector(evidence);
  }
  void observe(const std::string& label, double gain) override { gains_[label] = gain; }
  [[nodiscard]] std::string excuse() const override {
    return has_choice_ == false ? "the objective has no product with a binary" : "";
  }

 private:
  [[nodiscard]] bool has_choice(const Evidence& evidence);
  [[nodiscard]] Candidate with_selector(const Evidence& evidence) const;

  std::shared_ptr<Readings> readings_;
  std::optional<bool> has_choice_;
  std::size_t proposed_ = 0;
  bool contested_ = false, selector_proposed_ = false;
  std::map<std::string, double> gains_;
  std::map<const Instance*, linearization::Contest> contests_;
};

}  // namespace dejamip
