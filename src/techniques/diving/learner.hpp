#pragma once
#include <memory>

#include "techniques/diving/diving.hpp"
#include "train/readings.hpp"

namespace dejamip {

/// Gathers solutions and relaxations, fits one network to them, and races the ways to use it against each
/// other and against rounding the relaxation.
class DivingLearner final : public Learner {
 public:
  explicit DivingLearner(std::shared_ptr<Readings> readings) : readings_(std::move(readings)) {}

  [[nodiscard]] std::string_view name() const override { return diving_technique.name; }
  [[nodiscard]] double weight(Goal goal) const override { return goal == Goal::primal ? 5 : 3; }
  Candidate inherit(const Part& earlier, const Evidence& evidence) override;
  std::optional<Collection> collect(const Evidence& evidence) override;
  std::optional<Candidate> propose(const Evidence& evidence) override;
  Candidate as_variant(Candidate held, std::string_view variant, const Evidence& evidence) override;
  void observe(const std::string& label, double gain) override;
  [[nodiscard]] std::string excuse() const override { return excuse_; }

 private:
  [[nodiscard]] Candidate candidate(const diving::Variant& variant, bool with_network,
                                    const Evidence& evidence);
  [[nodiscard]] std::optional<diving::Priors> priors_of(Examples examples);

  std::shared_ptr<Readings> readings_;
  bool shares_layout_ = false, collected_ = false, rounding_first_ = false;
  std::optional<diving::Priors> inherited_priors_;
  std::optional<nn::Network> inherited_network_;
  /// By instance: the objective of its best solution, and the first bits of its targets at that time.
  std::map<const Instance*, std::pair<double, std::vector<float>>> first_bits_;
  std::size_t proposed_ = 0;
  int losses_ = 0;
  std::string excuse_;
};

}  // namespace dejamip
