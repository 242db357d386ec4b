#pragma once
#include <deque>
#include <memory>

#include "nn/network.hpp"
#include "techniques/lns/lns.hpp"
#include "train/readings.hpp"

namespace dejamip {

/// Races the classical search first, which needs no examples. If that wins or comes close, it collects
/// demonstrations, and races the search with the arms' records, with the network, and with other shares and
/// steps.
class LnsLearner final : public Learner {
 public:
  explicit LnsLearner(std::shared_ptr<Readings> readings) : readings_(std::move(readings)) {}

  [[nodiscard]] std::string_view name() const override { return lns_technique.name; }
  [[nodiscard]] double weight(Goal goal) const override { return goal == Goal::primal ? 3 : 1; }
  Candidate inherit(const Part& earlier, const Evidence& evidence) override;
  std::optional<Collection> collect(const Evidence& evidence) override;
  std::optional<Candidate> propose(const Evidence& evidence) override;
  Candidate as_variant(Candidate held, std::string_view variant, const Evidence& evidence) override;
  void observe(const std::string& label, double gain) override;
  [[nodiscard]] std::string excuse() const override { return excuse_; }

 private:
  struct Idea {
    double share, work;
    bool with_records = false, with_network = false;
  };

  [[nodiscard]] Candidate candidate(const Idea& idea, const Evidence& evidence);

  std::shared_ptr<Readings> readings_;
  int turn_ = 0;
  std::deque<Idea> waiting_;
  std::map<std::string, Idea> proposed_;
  std::optional<Idea> best_;
  double best_gain_ = -infinity;
  ArmRecords inherited_records_;
  std::optional<nn::Network> inherited_network_;
  std::string excuse_;
};

}  // namespace dejamip
